#include "format/etl/fields.h"

#include <math.h>

#define NO_LENGTH SIZE_MAX

enum { IPV6_SIZE = 16, SYSTEMTIME_SIZE = 16 };

static const struct etl_subject nobody = { ETL_NO_ID, ETL_NO_ID };

/* One payload being read by its schema. c.overrun stands for any misfit. */
struct field_walk {
	struct etl_fields *out;
	const struct etl_schema *schema;
	unsigned ptr_size;
	struct cursor c;
};

static struct span user_take(struct cursor *c, unsigned ptr_size)
{
	struct cursor start = *c;
	struct span sid = etl_take_user(c, ptr_size);

	c->overrun |= !sid.len && cur_u32(&start);
	return sid;
}

/* The bytes of a value that is neither an integer nor a structure. */
static struct span bytes_take(struct field_walk *w, const struct etl_field *field, size_t length)
{
	struct cursor *c = &w->c;

	switch (field->type) {
	case FIELD_WIDE:
		return length == NO_LENGTH ? etl_take_wide(c) : etl_take_bytes(c, 2 * length);
	case FIELD_NARROW:
		return length == NO_LENGTH ? etl_take_narrow(c) : etl_take_bytes(c, length);
	case FIELD_COUNTED_WIDE:
	case FIELD_COUNTED_NARROW:
	case FIELD_COUNTED_BINARY:
		return etl_take_bytes(c, cur_u16(c));
	case FIELD_BINARY:
		if (length == NO_LENGTH)
			length = field->style == STYLE_IPV6 ? IPV6_SIZE : c->left;
		return etl_take_bytes(c, length);
	case FIELD_FLOAT:
		return etl_take_bytes(c, sizeof(uint32_t));
	case FIELD_DOUBLE:
	case FIELD_FILETIME:
		return etl_take_bytes(c, sizeof(uint64_t));
	case FIELD_GUID:
	case FIELD_SYSTEMTIME:
		return etl_take_bytes(c,
				      field->type == FIELD_GUID ? ETL_GUID_SIZE : SYSTEMTIME_SIZE);
	case FIELD_SID:
		return etl_take_sid(c);
	case FIELD_USER:
		return user_take(c, w->ptr_size);
	default:
		c->overrun = true; /* without its size, nothing after it can be found */
		return span_of("");
	}
}

static size_t walk_extent(struct field_walk *w, struct extent extent)
{
	if (extent.kind == EXTENT_PREFIXED)
		return cur_u16(&w->c);
	if (extent.kind == EXTENT_FIXED)
		return extent.n;
	if (extent.kind != EXTENT_FIELD)
		return NO_LENGTH;
	if (extent.n < w->schema->field_count && w->out->counts[extent.n] <= UINT16_MAX)
		return (size_t)w->out->counts[extent.n];
	w->c.overrun = true;
	return 0;
}

static inline uint64_t integer_take(struct cursor *c, size_t size)
{
	return size > 2 ? cur_ptr(c, (unsigned)size) : size == 2 ? cur_u16(c) : cur_u8(c);
}

static inline void value_add(struct etl_fields *out, size_t index, const struct etl_field *field,
			     struct span bytes, uint64_t bits)
{
	if (field->style == STYLE_PID)
		out->subject.pid = (uint32_t)bits;
	if (field->style == STYLE_TID)
		out->subject.tid = (uint32_t)bits;
	out->counts[index] = bits;
	*VEC_PUSH(out->values) = (struct etl_value){ field, bytes, .bits = bits };
}

/* A short cut for the commonest field, one integer that fits. False for any other. */
static inline bool walk_plain_integer(struct field_walk *w, size_t index,
				      const struct etl_field *field)
{
	size_t size = field_integer_size(field->type, w->ptr_size);
	struct span bytes = { (const char *)w->c.p, size };

	if (!size || field->length.kind || w->c.left < sizeof(uint64_t) ||
	    w->out->values.n > ETL_MAX_VALUES)
		return false;
	cur_skip(&w->c, size);
	value_add(w->out, index, field, bytes,
		  load_u64((const uint8_t *)bytes.p) & UINT64_MAX >> (64 - 8 * size));
	return true;
}

static inline void walk_scalar(struct field_walk *w, size_t index)
{
	const struct etl_field *field = &w->schema->fields[index];
	size_t length = field->length.kind ? walk_extent(w, field->length) : NO_LENGTH;
	size_t size = field_integer_size(field->type, w->ptr_size);
	struct span bytes = { (const char *)w->c.p, size };
	uint64_t bits = 0;

	if (size)
		bits = integer_take(&w->c, size);
	else
		bytes = bytes_take(w, field, length);
	value_add(w->out, index, field, bytes, bits);
}

static inline size_t parent_open(struct field_walk *w, const struct etl_field *field, bool is_array)
{
	*VEC_PUSH(w->out->values) = (struct etl_value){ field, .is_array = is_array };
	return w->out->values.n - 1;
}

static void parent_close(struct field_walk *w, size_t parent)
{
	w->out->values.v[parent].held = (uint32_t)(w->out->values.n - parent - 1);
}

static void walk_structure(struct field_walk *w, const struct etl_field *structure, size_t count,
			   unsigned depth);

static inline void walk_element(struct field_walk *w, size_t index, unsigned depth)
{
	const struct etl_field *field = &w->schema->fields[index];

	if (w->out->values.n > ETL_MAX_VALUES || depth > ETL_MAX_NESTING)
		w->c.overrun = true;
	else if (field->type == FIELD_STRUCT)
		walk_structure(w, field, field->members, depth + 1);
	else
		walk_scalar(w, index);
}

/* Stacks are such arrays, and hold most of the values of a sampled trace. This takes the elements
 * that fit but for the last, which walk_scalar() must see, and gives their number. */
static size_t walk_integers(struct field_walk *w, const struct etl_field *field, size_t count)
{
	size_t size = field->length.kind ? 0 : field_integer_size(field->type, w->ptr_size);
	struct cursor c = w->c;
	size_t taken = 0, n = w->out->values.n, cap = w->out->values.cap;
	struct etl_value *values = w->out->values.v;

	for (; size && taken + 1 < count && c.left >= 2 * size && n < cap && n < ETL_MAX_VALUES;
	     taken++) {
		struct span bytes = { (const char *)c.p, size };

		values[n++] = (struct etl_value){ field, bytes, .bits = integer_take(&c, size) };
	}
	w->out->values.n = n;
	w->c = c;
	return taken;
}

static void walk_array(struct field_walk *w, size_t index, unsigned depth)
{
	const struct etl_field *field = &w->schema->fields[index];
	size_t count = walk_extent(w, field->count);
	/* Windows lengthens such elements without a new version. */
	size_t stride = field->length.kind == EXTENT_REST && count ? w->c.left / count : 0;
	size_t array = parent_open(w, field, true);

	for (size_t i = walk_integers(w, field, count); i < count && !w->c.overrun; i++) {
		size_t before = w->c.left;
		if (field->count.kind == EXTENT_REST && !before)
			break;
		walk_element(w, index, depth);
		if (stride > before - w->c.left)
			cur_skip(&w->c, stride - (before - w->c.left));
	}
	parent_close(w, array);
}

static void walk_structure(struct field_walk *w, const struct etl_field *structure, size_t count,
			   unsigned depth)
{
	size_t parent = parent_open(w, structure, false);

	for (size_t i = structure->first; count > 0 && !w->c.overrun; count--) {
		if (i >= w->schema->field_count) {
			w->c.overrun = true;
			break;
		}
		const struct etl_field *field = &w->schema->fields[i];
		/* An older system ends its payload before the fields that were added later. */
		if (depth == 0 && !w->c.left && field->count.kind != EXTENT_FIELD &&
		    field->length.kind != EXTENT_FIELD)
			break;
		if (field->count.kind != EXTENT_NONE)
			walk_array(w, i, depth);
		else if (depth || !walk_plain_integer(w, i, field))
			walk_element(w, i, depth);
		i = field->next;
	}
	parent_close(w, parent);
}

void etl_fields_read(struct etl_fields *fields, const struct etl_schema *schema,
		     const struct etl_event *event)
{
	static const struct etl_field payload = { .name = "", .type = FIELD_STRUCT };
	struct field_walk w = { fields, schema, event->ptr_size, etl_payload(event) };

	fields->values.n = 0;
	fields->subject = nobody;
	memset(fields->counts, 0, schema->field_count * sizeof(*fields->counts));
	walk_structure(&w, &payload, schema->top_count, 0);
	fields->rest = w.c.overrun ? etl_payload(event) : w.c;
	if (w.c.overrun) {
		fields->values.v[0].held = 0;
		fields->subject = nobody;
	}
}

const struct etl_value *etl_next_value(const struct etl_value *parent,
				       const struct etl_value *previous)
{
	if (!parent)
		return NULL;

	const struct etl_value *last = previous ? previous + previous->held : parent;

	return last < parent + parent->held ? last + 1 : NULL;
}

const struct etl_value *etl_member(const struct etl_value *structure, const char *name)
{
	const struct etl_value *member = etl_next_value(structure, NULL);

	while (member && strcmp(member->field->name, name) != 0)
		member = etl_next_value(structure, member);
	return member;
}

double etl_value_number(const struct etl_value *value)
{
	enum etl_field_type type = value && !value->is_array ? value->field->type : FIELD_UNKNOWN;
	union {
		uint32_t bits32;
		uint64_t bits64;
		float single;
		double real;
	} stored;

	if (type == FIELD_FLOAT) {
		stored.bits32 = load_u32((const uint8_t *)value->bytes.p);
		return stored.single;
	}
	if (type == FIELD_DOUBLE) {
		stored.bits64 = load_u64((const uint8_t *)value->bytes.p);
		return stored.real;
	}
	if (!field_integer_size(type, 1))
		return NAN;

	uint64_t sign = UINT64_C(1) << (8 * value->bytes.len - 1);

	if (field_is_signed(type) && value->bits & sign)
		return -(double)((sign << 1) - value->bits);
	return (double)value->bits;
}

bool etl_value_add_text(const struct etl_value *value, struct strbuf *sb)
{
	enum etl_field_type type = value && !value->is_array ? value->field->type : FIELD_UNKNOWN;
	bool is_wide = type == FIELD_WIDE || type == FIELD_COUNTED_WIDE;
	size_t start = sb->len;

	if (!is_wide && type != FIELD_NARROW && type != FIELD_COUNTED_NARROW)
		return false;
	etl_add_text(sb, value->bytes, is_wide);
	/* Text of a fixed length is padded with NULs. */
	strbuf_truncate(sb, start + strlen(strbuf_str(sb) + start));
	return true;
}
