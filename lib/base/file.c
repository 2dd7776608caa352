#include "base/file.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <time.h>

#include "base/map.h"
#include "base/mem.h"
#include "base/os.h"
#include "base/path.h"

enum { READ_STEP = 1 << 16 };
/* Their writer may be on another machine, so only age tells that it is gone. */
enum { ABANDONED_AFTER_S = 24 * 60 * 60 };

bool file_exists(const char *path)
{
	struct os_stat info;

	return os_stat(path, &info) == 0 && !info.is_dir;
}

bool dir_exists(const char *path)
{
	struct os_stat info;

	return os_stat(path, &info) == 0 && info.is_dir;
}

int dir_make(const char *path, struct err *err)
{
	if (dir_exists(path))
		return 0;

	char *parent = path_dir(path);
	int status = strcmp(parent, path) != 0 ? dir_make(parent, err) : 0;
	free(parent);
	if (status < 0 || os_mkdir(path) == 0)
		return status;
	err_format_errno(err, "cannot make the folder '%s'", path);
	return dir_exists(path) ? 0 : -1; /* another run may have just made it */
}

int dir_list(const char *path, struct strlist *names, struct err *err)
{
	if (os_list_dir(path, names) < 0)
		return err_sys(err, "cannot read the folder '%s'", path);
	strlist_sort(names, str_compare_natural);
	return 0;
}

int dir_remove_tree(const char *path, struct err *err)
{
	struct os_stat info;
	struct strlist names = { 0 };
	int status = 0;

	if (os_stat(path, &info) == 0 && info.is_dir && !info.is_link)
		status = dir_list(path, &names, err);
	for (size_t i = 0; i < names.n && status == 0; i++) {
		char *child = path_join(path, names.v[i]);
		status = dir_remove_tree(child, err);
		free(child);
	}
	strlist_release(&names);
	if (status == 0 && os_remove(path) < 0 && errno != ENOENT)
		return err_sys(err, "cannot remove '%s'", path);
	return status;
}

int file_read(const char *path, size_t limit, struct strbuf *content, struct err *err)
{
	FILE *stream = os_fopen(path, "rb");
	size_t start = content->len, got;
	int status = 0;

	if (!stream)
		return err_sys(err, "cannot open '%s'", path);
	do {
		strbuf_reserve(content, READ_STEP);
		got = fread(content->p + content->len, 1, READ_STEP, stream);
		content->len += got;
		content->p[content->len] = 0;
	} while (got == READ_STEP && content->len - start <= limit);
	if (ferror(stream))
		status = err_sys(err, "cannot read '%s'", path);
	else if (content->len - start > limit)
		status = err_set(err, "'%s' is larger than the limit of %zu bytes", path, limit);
	fclose(stream);
	return status;
}

int file_write(const char *path, struct span content, struct err *err)
{
	struct outfile out;

	if (outfile_open(&out, path, err) < 0)
		return -1;
	if (content.len)
		fwrite(content.p, 1, content.len, out.stream);
	return outfile_commit(&out, err);
}

/* Containers and machines that share a folder can have the same PID, hence the clock. */
char *file_aside_name(const char *path)
{
	static atomic_uint serial;
	int dir_len = (int)(path_name(path) - path);
	double now = os_seconds();

	return str_format("%.*s.etwpipe-%lu-%u-%08x.tmp", dir_len, path, os_pid(),
			  atomic_fetch_add(&serial, 1), (unsigned)hash_bytes(&now, sizeof now, 0));
}

void dir_clear_abandoned(const char *dir)
{
	struct strlist names = { 0 };
	struct os_stat info;
	struct err ignored;

	(void)os_list_dir(dir, &names);
	for (size_t i = 0; i < names.n; i++) {
		if (!str_glob(".etwpipe-*-*-????????.tmp", names.v[i]))
			continue;
		char *path = path_join(dir, names.v[i]);
		if (os_stat(path, &info) == 0 &&
		    time(NULL) - info.mtime_ns / 1000000000 > ABANDONED_AFTER_S)
			(void)dir_remove_tree(path, &ignored);
		free(path);
	}
	strlist_release(&names);
}

int outfile_open(struct outfile *out, const char *path, struct err *err)
{
	struct os_stat info;
	bool exists = os_stat(path, &info) == 0;
	char *dir = path_dir(path);
	int status = dir_make(dir, err);

	free(dir);
	*out = (struct outfile){ 0 };
	if (status < 0)
		return -1;
	if (exists && info.is_dir)
		return err_set(err, "cannot write '%s': it is a folder", path);

	/* A rename would replace a device, a pipe or a link itself, not write to what it names. */
	out->path = exists && info.is_link && info.is_regular ? os_real_path(path) : NULL;
	if (!out->path)
		out->path = mem_strdup(path);
	if (!exists || info.is_regular)
		out->aside = file_aside_name(out->path);
	out->stream = out->aside ? os_fopen(out->aside, "wbx") : os_fopen(path, "wb");
	if (out->stream)
		return 0;
	err_format_errno(err, "cannot write '%s'", path);
	outfile_abandon(out);
	return -1;
}

int outfile_commit(struct outfile *out, struct err *err)
{
	bool failed = fflush(out->stream) != 0 || ferror(out->stream);
	int cause = errno, status = 0;

	if (fclose(out->stream) != 0 && !failed) {
		failed = true;
		cause = errno;
	}
	out->stream = NULL;
	errno = cause ? cause : EIO;
	if (failed || (out->aside && os_rename(out->aside, out->path) < 0)) {
		status = err_sys(err, "cannot write '%s'", out->path);
	} else {
		free(out->aside);
		out->aside = NULL;
	}
	outfile_abandon(out);
	return status;
}

void outfile_abandon(struct outfile *out)
{
	if (out->stream)
		fclose(out->stream);
	if (out->aside)
		os_remove(out->aside);
	free(out->path);
	free(out->aside);
	*out = (struct outfile){ 0 };
}

int tempfile_open(struct tempfile *temp, struct err *err)
{
	char *dir = os_temp_dir();
	char *beside = path_join(dir, "etwpipe");
	char *path = file_aside_name(beside);
	int64_t size;

	dir_clear_abandoned(dir);
	*temp = (struct tempfile){ .stream = os_create_private(path) };
	if (temp->stream)
		temp->file = os_file_open(path, &size);
	if (!temp->file)
		err_format_errno(err, "cannot make a temporary copy in %s", dir);
	/* Where an open file can be removed, not even a killed run leaves it behind. */
	if (temp->stream && (os_is_windows || os_remove(path) < 0))
		temp->path = mem_strdup(path);
	free(dir);
	free(beside);
	free(path);
	return temp->file ? 0 : -1;
}

int tempfile_add(struct tempfile *temp, struct span bytes, struct err *err)
{
	if (fwrite(bytes.p, 1, bytes.len, temp->stream) != bytes.len || fflush(temp->stream))
		return err_sys(err, "cannot write a temporary copy");
	return 0;
}

void tempfile_release(struct tempfile *temp)
{
	if (temp->stream)
		fclose(temp->stream);
	os_file_close(temp->file);
	if (temp->path)
		os_remove(temp->path);
	free(temp->path);
	*temp = (struct tempfile){ 0 };
}
