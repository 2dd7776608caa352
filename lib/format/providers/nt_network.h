/* The kernel logger's TCP and UDP events. Layouts: the MOF classes of TcpIp and UdpIp. */
#ifndef FORMAT_PROVIDERS_NT_NETWORK_H
#define FORMAT_PROVIDERS_NT_NETWORK_H

#include "format/providers/provider.h"

struct etl_packet {
	bool is_sent;
	uint32_t pid, bytes;
};

extern const struct etl_subscription etl_packet_events[];
bool etl_decode_packet(const struct etl_event *event, struct etl_packet *out);

#endif
