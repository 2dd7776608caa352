/* The kernel logger's TCP and UDP events. Layouts: the MOF classes of TcpIp and UdpIp. Real traces
 * have checked sends and receives, but no retransmit and no failure. */
#ifndef FORMAT_PROVIDERS_NT_NETWORK_H
#define FORMAT_PROVIDERS_NT_NETWORK_H

#include "format/providers/provider.h"

extern const struct etl_provider nt_tcp, nt_udp, kernel_network;

/* TCP gives the remote end first in both directions, and UDP the packet's destination. */
#define PACKET_ENDS(ip) "size:u32 daddr:" ip " saddr:" ip " dport:port sport:port "
#define SEND_TIMES "startime:u32 endtime:u32 "
#define SEGMENT "seqnum:u32 connid:ptr"
#define HANDSHAKE                                                                                  \
	"mss:u16 sackopt:u16 tsopt:u16 wsopt:u16 rcvwin:u32 rcvwinscale:i16 sndwinscale:i16 "
#define NETWORK_FAILURE "Proto:u16 FailureCode:u16"

struct etl_packet {
	bool is_sent, is_tcp;
	uint32_t pid, bytes;
};

/* Each takes the kernel logger's and Kernel-Network's, so a trace with both has everything twice.
 * A failure names no process. The last is every event of either. */
extern const struct etl_subscription etl_tcp_failure_events[], etl_network_events[];
extern const struct etl_subscription etl_packet_events[], etl_retransmit_events[];
bool etl_decode_packet(const struct etl_event *event, struct etl_packet *out);

#endif
