/* Microsoft-Windows-Kernel-Registry. Layouts: its manifest. No real trace has checked them. */
#include "format/providers/provider.h"

#define KEY "KeyObject:ptr Status:x32 "
#define DATA "CapturedDataSize:u16 CapturedData:bin(CapturedDataSize) "

static const struct etl_layout layouts[] = {
	{ "1=CreateKey 2=OpenKey", 0,
	  "BaseObject:ptr " KEY "Disposition:u32 BaseName:wstr RelativeName:wstr" },
	{ "3=DeleteKey 12=FlushKey 13=CloseKey 14=QuerySecurityKey 15=SetSecurityKey", 0,
	  KEY "KeyName:wstr" },
	{ "4=QueryKey 11=SetInformationKey", 0,
	  KEY "InfoClass:u32 DataSize:u32 KeyName:wstr " DATA },
	{ "5=SetValueKey", 0,
	  KEY "Type:u32 DataSize:u32 KeyName:wstr ValueName:wstr " DATA
	      "PreviousDataType:u32 PreviousDataSize:u32 PreviousDataCapturedSize:u16 "
	      "PreviousData:bin(PreviousDataCapturedSize)" },
	{ "6=DeleteValueKey", 0, KEY "KeyName:wstr ValueName:wstr" },
	{ "7=QueryValueKey", 0,
	  KEY "InfoClass:u32 DataSize:u32 KeyName:wstr ValueName:wstr " DATA },
	{ "8=EnumerateKey 9=EnumerateValueKey", 0,
	  KEY "Index:u32 InfoClass:u32 DataSize:u32 KeyName:wstr " DATA },
	{ "10=QueryMultipleValueKey", 0, KEY "EntryCount:u32 DataSize:u32 KeyName:wstr" },
	{ 0 },
};

const struct etl_provider kernel_registry =
	ETL_MANIFEST("Microsoft-Windows-Kernel-Registry", layouts,
		     ETL_GUID(0x70eb4f03, 0xc1de, 0x4f73, 0xa051, 0x33d13d5413bd));
