#include "study/services/host_id.h"

#include "base/num.h"
#include "study/services/service_name.h"

static bool can_join(int64_t pid, int64_t holder)
{
	return pid >= 0 && pid <= UINT32_MAX && holder > 0 && holder <= INT32_MAX;
}

struct span host_id_take(struct span name, int64_t *id)
{
	static const char *const prefix = SERVICE_HOST HOLDER_MARK;
	size_t len = strlen(prefix);
	int64_t holder;

	if (name.len <= len || !span_is_any_nocase((struct span){ name.p, len }, &prefix, 1) ||
	    !num_parse_int((struct span){ name.p + len, name.len - len }, &holder) ||
	    !can_join(*id, holder))
		return name;
	*id |= holder << 32;
	return (struct span){ name.p, strlen(SERVICE_HOST) };
}

void host_id_put(struct strbuf *line, int64_t id)
{
	record_put_int(line, "pid", id & UINT32_MAX);
	if (id >> 32)
		record_put_int(line, "holder", id >> 32);
}

int64_t host_id_of(const struct record *rec, int64_t otherwise)
{
	int64_t pid = record_int(rec, "pid", otherwise), holder = record_int(rec, "holder", 0);

	return can_join(pid, holder) ? pid | holder << 32 : pid;
}
