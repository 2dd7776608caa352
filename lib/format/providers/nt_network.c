#include "format/providers/nt_network.h"

#define PACKET(ip) "ProcessID:pid " PACKET_ENDS(ip)

enum { FIRST_UDP_ID = 42 };
enum { OPCODE_SEND = 10 }; /* 16 more for IPv6, and for Kernel-Network's ids 32 more for UDP */

static const struct etl_layout tcp[] = {
	{ "10=Send", 2, PACKET("ip4") SEND_TIMES SEGMENT },
	{ "26=SendIPV6", 2, PACKET("ip6") SEND_TIMES SEGMENT },
	{ "11=Recv 13=Disconnect 14=Retransmit 16=Reconnect 18=TCPCopy", 2, PACKET("ip4") SEGMENT },
	{ "27=RecvIPV6 29=DisconnectIPV6 30=RetransmitIPV6 32=ReconnectIPV6 34=TCPCopyIPV6", 2,
	  PACKET("ip6") SEGMENT },
	{ "12=Connect 15=Accept", 2, PACKET("ip4") HANDSHAKE SEGMENT },
	{ "28=ConnectIPV6 31=AcceptIPV6", 2, PACKET("ip6") HANDSHAKE SEGMENT },
	{ "17=Fail", 2, NETWORK_FAILURE },
	{ 0 },
};

static const struct etl_layout udp[] = {
	{ "10=Send 11=Recv", 2, PACKET("ip4") SEGMENT },
	{ "26=SendIPV6 27=RecvIPV6", 2, PACKET("ip6") SEGMENT },
	{ "17=Fail", 2, NETWORK_FAILURE },
	{ 0 },
};

const struct etl_provider nt_tcp = NT_KERNEL_GROUP(
	"TcpIp", 0x06, tcp, ETL_GUID(0x9a280ac0, 0xc8e0, 0x11d1, 0x84e2, 0x00c04fb998a2));
const struct etl_provider nt_udp = NT_KERNEL_GROUP(
	"UdpIp", 0x08, udp, ETL_GUID(0xbf3a50c5, 0xa9c9, 0x4988, 0xa005, 0x2df0b7c80f80));
ETL_SUBSCRIPTION(etl_packet_events, ETL_IDS(nt_tcp, 10, 11, 26, 27),
		 ETL_IDS(nt_udp, 10, 11, 26, 27),
		 ETL_IDS(kernel_network, 10, 11, 26, 27, 42, 43, 58, 59));
ETL_SUBSCRIPTION(etl_retransmit_events, ETL_IDS(nt_tcp, 14, 30), ETL_IDS(kernel_network, 14, 30));
ETL_SUBSCRIPTION(etl_tcp_failure_events, ETL_IDS(nt_tcp, 17), ETL_IDS(kernel_network, 17));
ETL_SUBSCRIPTION(etl_network_events, { .provider = &nt_tcp }, { .provider = &nt_udp },
		 { .provider = &kernel_network });

bool etl_decode_packet(const struct etl_event *event, struct etl_packet *out)
{
	struct cursor c = etl_payload(event);

	out->is_sent = (event->hook == ETL_NO_HOOK ? event->id : event->opcode) % 16 == OPCODE_SEND;
	out->is_tcp = event->hook == ETL_NO_HOOK ? event->id < FIRST_UDP_ID
						 : event->hook >> 8 == nt_tcp.group;
	out->pid = cur_u32(&c);
	out->bytes = cur_u32(&c);
	return !c.overrun;
}
