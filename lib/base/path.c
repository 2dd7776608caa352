#include "base/path.h"

#include <stdlib.h>

#include "base/map.h"
#include "base/os.h"
#include "base/utf.h"

enum { MAX_COMPONENT_BYTES = 100 };

static bool is_separator(char c)
{
	return c == '/' || (os_is_windows && c == '\\');
}

/* The length of "/", "C:/", "C:" or "//server/share/" at the start. */
static size_t root_length(const char *path)
{
	if (os_is_windows && path[0] && path[1] == ':')
		return 2 + (size_t)is_separator(path[2]);
	if (os_is_windows && is_separator(path[0]) && is_separator(path[1])) {
		size_t len = 2;
		for (int part = 0; part < 2; part++) {
			len += strcspn(path + len, "/\\");
			len += path[len] != 0;
		}
		return len;
	}
	return is_separator(path[0]);
}

static char *with_forward_slashes(char *path)
{
	for (char *p = path; *p; p++)
		if (is_separator(*p))
			*p = '/';
	return path;
}

bool path_is_absolute(const char *path)
{
	return root_length(path) > 0;
}

char *path_join(const char *dir, const char *name)
{
	size_t len = strlen(dir);
	bool joined = !len || is_separator(dir[len - 1]);

	return with_forward_slashes(str_format("%s%s%s", dir, joined ? "" : "/", name));
}

static char *path_normalise(const char *path)
{
	struct strbuf out = { 0 };
	size_t root = root_length(path);

	strbuf_add(&out, path, root);
	for (const char *p = path + root; *p; p += *p == '/') {
		struct span part = { p, strcspn(p, "/") };
		p += part.len;
		if (span_is(part, "..")) {
			size_t len = out.len;
			while (len > root && out.p[--len] != '/')
				;
			strbuf_truncate(&out, len);
		} else if (part.len && !span_is(part, ".")) {
			if (out.len && out.p[out.len - 1] != '/')
				strbuf_addc(&out, '/');
			strbuf_add(&out, part.p, part.len);
		}
	}
	return strbuf_detach(&out);
}

char *path_absolute(const char *base, const char *path)
{
	char *full = with_forward_slashes(mem_strdup(path));

	if (base && !path_is_absolute(full)) {
		free(full);
		full = path_join(base, path);
	}
	/* On Windows, "/dir" lies on the working folder's drive. */
	bool lacks_drive = os_is_windows && root_length(full) == 1;
	char *cwd = !path_is_absolute(full) || lacks_drive ? os_cwd() : NULL;
	if (cwd) {
		if (lacks_drive)
			cwd[root_length(cwd)] = 0;
		char *joined = path_join(cwd, full);
		free(cwd);
		free(full);
		full = joined;
	}
	char *result = path_normalise(full);
	free(full);
	return result;
}

const char *path_name(const char *path)
{
	const char *name = path + root_length(path);

	for (const char *p = name; *p; p++)
		if (is_separator(*p))
			name = p + 1;
	return name;
}

char *path_dir(const char *path)
{
	size_t len = (size_t)(path_name(path) - path), root = root_length(path);

	while (len > root && is_separator(path[len - 1]))
		len--;
	return len ? with_forward_slashes(mem_strndup(path, len)) : mem_strdup(".");
}

char *path_stem(const char *path)
{
	const char *name = path_name(path), *dot = strrchr(name, '.');

	if (str_ends_nocase(name, ".etl.zip"))
		dot = name + strlen(name) - strlen(".etl.zip");
	return dot && dot > name ? mem_strndup(name, (size_t)(dot - name)) : mem_strdup(name);
}

const char *path_below(const char *dir, const char *path)
{
	size_t len = strlen(dir);

	if (!(os_is_windows ? str_starts_nocase(path, dir) : str_starts(path, dir)))
		return NULL;
	if (!path[len] || (len && dir[len - 1] == '/'))
		return path + len;
	return path[len] == '/' ? path + len + 1 : NULL;
}

/* Windows reserves these names, with any extension. */
static bool is_device_name(const char *name)
{
	static const char *const devices[] = { "con", "prn", "aux", "nul", "com?", "lpt?" };
	char *stem = mem_strndup(name, strcspn(name, "."));
	bool found = false;

	for (size_t i = 0; i < COUNT_OF(devices) && !found; i++)
		found = str_glob(devices[i], stem) && (!stem[3] || char_is_digit(stem[3]));
	free(stem);
	return found;
}

char *path_component(const char *name)
{
	struct strbuf out = { 0 };

	if (is_device_name(name))
		strbuf_addc(&out, '_');
	for (struct span rest = span_of(name); rest.len && out.len < MAX_COMPONENT_BYTES;) {
		uint32_t code = utf_next(&rest);
		bool forbidden = code < ' ' || code == 0x7F || code == UTF_INVALID ||
				 (code < 0x80 && strchr("<>:\"/\\|?*", (int)code));
		bool at_edge = !out.len || !rest.len;
		utf_add(&out, forbidden || (at_edge && (code == '.' || code == ' ')) ? '_' : code);
	}
	if (!out.len || strcmp(out.p, name) != 0)
		strbuf_addf(&out, "-%08x", (unsigned)(hash_bytes(name, strlen(name), 0) >> 32));
	return strbuf_detach(&out);
}
