/* The kernel logger's registry events. Layouts: the MOF class Registry_TypeGroup1. No real trace
 * has checked them. */
#include "format/providers/provider.h"

static const struct etl_layout layouts[] = {
	{ "10=Create 11=Open 12=Delete 13=Query 14=SetValue 15=DeleteValue 16=QueryValue "
	  "17=EnumerateKey 18=EnumerateValueKey 19=QueryMultipleValue 20=SetInformation "
	  "21=Flush 22=KCBCreate 23=KCBDelete 24=KCBRundownBegin 25=KCBRundownEnd 26=Virtualize "
	  "27=Close 28=SetSecurity 29=QuerySecurity",
	  2, "InitialTime:i64 Status:x32 Index:u32 KeyHandle:ptr KeyName:wstr" },
	{ 0 },
};

const struct etl_provider nt_registry = NT_KERNEL_GROUP(
	"Registry", 0x09, layouts, ETL_GUID(0xae53722e, 0xc863, 0x11d2, 0x8659, 0x00c04fa321a1));
