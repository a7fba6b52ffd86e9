/* How a server is reached. Requests, the event socket and Chromium all follow this one decision. */
#ifndef CT_SERVER_PROXY_H
#define CT_SERVER_PROXY_H

/* Parts that the URL lacks are NULL. An IPv6 host has no brackets. */
struct address {
	char *url, *scheme, *host, *port, *user, *password;
};

/* Ends the program if it is no URL. */
struct address address_parse(const char *url);
/* HOST:PORT, with the brackets of an IPv6 address. */
char *address_authority(const struct address *address);
/* By http_proxy, https_proxy, all_proxy and no_proxy, as curl reads them. Its url is NULL for none. */
struct address proxy_for(const char *server_url);

#endif
