#include "trace/symbols/download.h"

#include <stdlib.h>

#include "base/file.h"
#include "base/os.h"
#include "base/utf.h"

enum { MAX_LOG_SIZE = 1 << 16, TIME_LIMIT_S = 3600 };

#define MAX_FILE_SIZE "17179869184" /* 16 GiB */
#define PATIENCE_S "30"		    /* for a connection, and for a silent one */
#define STATUS_LABEL "HTTP status "
#define URL_SAFE "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-._~"

static char *url_make(const char *server, const char *name, const char *key)
{
	struct strbuf escaped = { 0 };

	for (const char *p = name; *p; p++) {
		if (strchr(URL_SAFE, *p))
			strbuf_addc(&escaped, *p);
		else
			strbuf_addf(&escaped, "%%%02X", (unsigned char)*p);
	}
	char *url =
		str_format("%s/%s/%s/%s", server, strbuf_str(&escaped), key, strbuf_str(&escaped));
	strbuf_release(&escaped);
	return url;
}

static int curl_run(const char *url, const char *target, const char *log,
		    struct os_outcome *outcome, struct err *err)
{
	static const char status_line[] = "\\n" STATUS_LABEL "%{http_code}\\n";
	char *curl = os_find_program("curl");

	if (!curl)
		return err_set(err, "curl is not installed");

	/* clang-format off */
	const char *const argv[] = {
		curl, "--silent", "--show-error", "--fail", "--globoff", "--location",
		"--proto", "=http,https", "--proto-redir", "=http,https",
		"--connect-timeout", PATIENCE_S, "--speed-time", PATIENCE_S, "--speed-limit", "1",
		"--max-filesize", MAX_FILE_SIZE, "--write-out", status_line,
		"--output", target, "--url", url, NULL,
	};
	/* clang-format on */
	struct os_command command = { .argv = argv, .log = log, .time_limit_s = TIME_LIMIT_S };
	int status = os_run(&command, outcome, err);
	free(curl);
	return status;
}

static enum download_result failure_explain(const char *log, struct os_outcome outcome,
					    struct err *err)
{
	struct strbuf said = { 0 }, line = { 0 };
	enum download_result result = DOWNLOAD_FAILED;

	(void)file_read(log, MAX_LOG_SIZE, &said, err);
	const char *complaint = strstr(strbuf_str(&said), "curl: ");
	if (complaint)
		utf_add_printable(&line, (struct span){ complaint, strcspn(complaint, "\r\n") });
	if (strstr(strbuf_str(&said), STATUS_LABEL "404"))
		result = DOWNLOAD_NOT_THERE;
	else if (outcome.timed_out)
		err_format(err, "the download took more than %d s", TIME_LIMIT_S);
	else
		err_format(err, "%s", complaint ? line.p : "curl failed");
	strbuf_release(&said);
	strbuf_release(&line);
	return result;
}

enum download_result download_symbol_file(const char *server, const char *name, const char *key,
					  const char *target, struct err *err)
{
	char *url = url_make(server, name, key);
	char *log = str_format("%s.log", target);
	struct os_outcome outcome = { 0 };
	enum download_result result = DOWNLOAD_FAILED;

	if (curl_run(url, target, log, &outcome, err) == 0)
		result = outcome.status == 0 ? DOWNLOAD_DONE : failure_explain(log, outcome, err);
	free(log);
	free(url);
	return result;
}
