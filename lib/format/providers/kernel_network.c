/* Microsoft-Windows-Kernel-Network. Layouts: its manifest, but for connid, which real events
 * have as wide as a pointer. Events are named as the kernel logger's are, whose payloads they
 * share. A real Windows 7 trace has checked sends, receives and disconnects. */
#include "format/providers/nt_network.h"

#define PACKET(ip) "PID:pid " PACKET_ENDS(ip)

static const struct etl_layout layouts[] = {
	{ "10=TcpIp/Send", 0, PACKET("ip4") SEND_TIMES SEGMENT },
	{ "26=TcpIp/SendIPV6", 0, PACKET("ip6") SEND_TIMES SEGMENT },
	{ "11=TcpIp/Recv 13=TcpIp/Disconnect 14=TcpIp/Retransmit 16=TcpIp/Reconnect "
	  "18=TcpIp/TCPCopy 42=UdpIp/Send 43=UdpIp/Recv",
	  0, PACKET("ip4") SEGMENT },
	{ "27=TcpIp/RecvIPV6 29=TcpIp/DisconnectIPV6 30=TcpIp/RetransmitIPV6 "
	  "32=TcpIp/ReconnectIPV6 34=TcpIp/TCPCopyIPV6 58=UdpIp/SendIPV6 59=UdpIp/RecvIPV6",
	  0, PACKET("ip6") SEGMENT },
	{ "12=TcpIp/Connect 15=TcpIp/Accept", 0, PACKET("ip4") HANDSHAKE SEGMENT },
	{ "28=TcpIp/ConnectIPV6 31=TcpIp/AcceptIPV6", 0, PACKET("ip6") HANDSHAKE SEGMENT },
	{ "17=TcpIp/Fail 49=UdpIp/Fail", 0, NETWORK_FAILURE },
	{ 0 },
};

const struct etl_provider kernel_network =
	ETL_MANIFEST("Microsoft-Windows-Kernel-Network", layouts,
		     ETL_GUID(0x7dd42a49, 0x5329, 0x4832, 0x8dfd, 0x43d979153a88));
