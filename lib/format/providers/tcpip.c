/* Microsoft-Windows-TCPIP: the life of a connection. Layouts: its manifest, whose spelling of
 * Restransmit is kept. No real trace has checked them. Most events leave their process id zero,
 * so it is the subject only of those that are documented to fill it. */
#include "format/providers/provider.h"

#define ENDS ETL_SOCKET("LocalAddress") ETL_SOCKET("RemoteAddress")
#define OUTCOME(process_type)                                                                      \
	ENDS "Status:x32 ProcessId:" process_type " Compartment:u32 Tcb:ptr ProcessStartKey:x64"

static const struct etl_layout layouts[] = {
	{ "1002=TcpRequestConnect 1182=TcpInitiateSynRstValidation "
	  "1183=TcpConnectTcbFailedRcvdRst 1184=TcpConnectionTerminatedRcvdRst "
	  "1185=TcpConnectionTerminatedRcvdSyn 1186=TcpConnectRestransmit "
	  "1187=TcpDataTransferRestransmit",
	  0, "Tcb:ptr " ENDS "NewState:u32 RexmitCount:u32" },
	{ "1017=TcpAcceptListenerComplete 1033=TcpConnectTcbComplete 1044=TcpShutdownTcb", 0,
	  OUTCOME("pid") },
	{ "1016=TcpAcceptListenerRejected 1020=TcpConnectTcbFailedInspect "
	  "1021=TcpConnectTcbFailedRoute 1031=TcpConnectTcbProceeding "
	  "1034=TcpConnectTcbFailure 1038=TcpCloseTcbRequest 1039=TcpAbortTcbRequest "
	  "1040=TcpAbortTcbComplete 1043=TcpDisconnectTcbComplete 1045=TcpConnectTcbTimeout "
	  "1046=TcpDisconnectTcbRtoTimeout 1047=TcpDisconnectTcbKeepaliveTimeout "
	  "1048=TcpDisconnectTcbTimeout 1200=TcpDisconnectTcbZeroWindowTimeout "
	  "1201=TcpDisconnectTcbFinWait2Timeout",
	  0, OUTCOME("u32") },
	{ "1188=TcpConnectionKeepAlive", 0, "Tcb:ptr SndUna:u32 SndMax:u32" },
	{ "1300=TcpConnectionRundown", 0, "Tcb:ptr " ENDS "State:u32 Pid:pid ProcessStartKey:x64" },
	{ "1351=TcpDataTransferRetransmitRound", 0,
	  "Tcb:ptr SndUna:u32 RexmitCount:u32 SRTT:u32 RTO:u32" },
	{ "1479=TcpRstSend", 0,
	  "Tcb:ptr IPTransportProtocol:u32 AddressFamily:u32 " ETL_SOCKET("LocalSockAddr")
		  ETL_SOCKET("RemoteSockAddr") "Reason:u32" },
	{ 0 },
};

const struct etl_provider tcpip_provider =
	ETL_MANIFEST("Microsoft-Windows-TCPIP", layouts,
		     ETL_GUID(0x2f07e2ee, 0x15db, 0x40f1, 0x90ef, 0x9d7ba282188a));
