#include "server/proxy.h"

#include <arpa/inet.h>
#include <curl/curl.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/cli.h"
#include "base/text.h"

#define ALWAYS_DIRECT "localhost,127.0.0.1,::1"
#define CURLS_PROXY_PORT "1080"

static char *
part(CURLU *url, CURLUPart which, unsigned flags)
{
	char *text = NULL;

	curl_url_get(url, which, &text, flags);
	char *copy = text ? copy_string(text) : NULL;
	curl_free(text);
	return copy;
}

static char *
without_brackets(const char *host)
{
	return *host == '[' ? copy_bytes(host + 1, strcspn(host + 1, "]")) : copy_string(host);
}

static bool
parse(const char *text, unsigned port_flags, struct address *address)
{
	CURLU *url = curl_url();
	bool valid = curl_url_set(url, CURLUPART_URL, text, CURLU_NON_SUPPORT_SCHEME) == CURLUE_OK;
	char *host = valid ? part(url, CURLUPART_HOST, 0) : NULL;

	if (host)
		*address = (struct address){
		    .url = copy_string(text),
		    .scheme = part(url, CURLUPART_SCHEME, 0),
		    .host = without_brackets(host),
		    .port = part(url, CURLUPART_PORT, port_flags),
		    .user = part(url, CURLUPART_USER, CURLU_URLDECODE),
		    .password = part(url, CURLUPART_PASSWORD, CURLU_URLDECODE),
		};
	curl_url_cleanup(url);
	return host != NULL;
}

struct address
address_parse(const char *url)
{
	struct address address = {0};

	if (!parse(url, CURLU_DEFAULT_PORT, &address))
		die(EXIT_USAGE, "the server's URL is not of the form http://HOST:PORT");
	return address;
}

char *
address_authority(const struct address *address)
{
	return strf(strchr(address->host, ':') ? "[%s]:%s" : "%s:%s", address->host, address->port);
}

/* network is an address, or one with a prefix length, such as 10.0.0.0/8. */
static bool
is_in_network(int family, const unsigned char *host, const char *network)
{
	const char *slash = strchr(network, '/');
	long most = family == AF_INET ? 32 : 128, bits = slash ? strtol(slash + 1, NULL, 10) : most;
	unsigned char base[16];

	if (bits < 0 || bits > most ||
	    inet_pton(family, without_brackets(copy_bytes(network, strcspn(network, "/"))), base) != 1)
		return false;
	for (long bit = 0; bit < bits; bit++)
		if ((host[bit / 8] ^ base[bit / 8]) & (0x80 >> bit % 8))
			return false;
	return true;
}

static bool
is_in_domain(const char *host, const char *domain)
{
	domain += *domain == '.';
	if (strlen(domain) > strlen(host))
		return false;
	const char *tail = host + strlen(host) - strlen(domain);
	return strcasecmp(tail, domain) == 0 && (tail == host || tail[-1] == '.');
}

static bool
is_listed(const char *host, const char *entries)
{
	int family = strchr(host, ':') ? AF_INET6 : AF_INET;
	unsigned char number[16];
	bool numeric = inet_pton(family, host, number) == 1;
	struct list list = text_split(entries, ", ");

	LIST_EACH (entry, list)
		if (same(entry, "*") ||
		    (numeric ? is_in_network(family, number, entry) : is_in_domain(host, entry)))
			return true;
	return false;
}

static const char *
first_set(const char *const *names)
{
	while (*names && !environment(*names))
		names++;
	return *names ? environment(*names) : NULL;
}

struct address
proxy_for(const char *server_url)
{
	struct address server = address_parse(server_url), proxy = {0};
	const char *direct = first_set(WORDS("no_proxy", "NO_PROXY"));
	const char *chosen = same(server.scheme, "https")
	                         ? first_set(WORDS("https_proxy", "HTTPS_PROXY", "all_proxy", "ALL_PROXY"))
	                         : first_set(WORDS("http_proxy", "all_proxy", "ALL_PROXY"));

	if (!chosen || is_listed(server.host, ALWAYS_DIRECT) || (direct && is_listed(server.host, direct)))
		return proxy;
	/* The value is not shown, since it may hold a password. */
	if (!parse(contains(chosen, "://") ? chosen : strf("http://%s", chosen), 0, &proxy))
		die(EXIT_USAGE,
		    "the proxy for %s is not of the form http://HOST:PORT; see http_proxy, "
		    "https_proxy and all_proxy",
		    server.host);
	if (!proxy.port)
		proxy.port = copy_string(same(proxy.scheme, "https") ? "443" : CURLS_PROXY_PORT);
	return proxy;
}
