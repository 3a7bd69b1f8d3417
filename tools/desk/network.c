/* IPv4 addresses are handled in their IPv6 form, ::ffff:a.b.c.d. */
#include "tools/desk/network.h"

#include <arpa/inet.h>
#include <strings.h>

#include "base/decimal.h"
#include "base/text.h"

enum {
    IPV6_BITS = 128,
    IPV4_BITS = 32,
    IPV4_AT = 12,
    NETWORK_BYTES = 8,
};

struct range {
    struct in6_addr address;
    int64_t bits;
};

struct desk_network {
    bool has_tls;
    struct range *proxies;
    size_t proxy_count;
    char **hosts;
    size_t host_count;
};

static struct in6_addr mapped(struct in_addr ipv4)
{
    struct in6_addr address = {.s6_addr = {[IPV4_AT - 2] = 0xff, 0xff}};
    memcpy(&address.s6_addr[IPV4_AT], &ipv4, sizeof ipv4);
    return address;
}

static struct in6_addr address_of(const struct sockaddr *socket)
{
    if (socket->sa_family == AF_INET)
        return mapped(((const struct sockaddr_in *)(const void *)socket)->sin_addr);
    return ((const struct sockaddr_in6 *)(const void *)socket)->sin6_addr;
}

static bool parse_address(const char *text, struct in6_addr *address)
{
    struct in_addr ipv4;
    if (inet_pton(AF_INET, text, &ipv4) != 1)
        return inet_pton(AF_INET6, text, address) == 1;
    *address = mapped(ipv4);
    return true;
}

static bool parse_range(struct lw_arena *arena, const char *text, struct range *range)
{
    size_t count;
    char **parts = lw_text_split(arena, text, '/', &count);
    int64_t width = strchr(text, ':') != NULL ? IPV6_BITS : IPV4_BITS, bits = width;
    if (count > 2 || !parse_address(parts[0], &range->address) ||
        (count == 2 && lw_decimal_parse(parts[1], 1, &bits, NULL) != LW_DECIMAL_OK) || bits > width)
        return false;
    range->bits = bits + IPV6_BITS - width;
    return true;
}

static bool is_in(const struct range *range, const struct in6_addr *address)
{
    for (int64_t bit = 0; bit < range->bits; bit++)
        if (((range->address.s6_addr[bit / 8] ^ address->s6_addr[bit / 8]) & 0x80 >> bit % 8) != 0)
            return false;
    return true;
}

static bool is_proxy(const struct desk_network *network, const struct in6_addr *address)
{
    for (size_t i = 0; i < network->proxy_count; i++)
        if (is_in(&network->proxies[i], address))
            return true;
    return false;
}

static bool is_loopback(const struct in6_addr *address)
{
    return IN6_IS_ADDR_LOOPBACK(address) ||
           (IN6_IS_ADDR_V4MAPPED(address) && address->s6_addr[IPV4_AT] == IN_LOOPBACKNET);
}

static char **split_list(struct lw_arena *arena, const char *text, size_t *count)
{
    char **items = lw_text_split(arena, text, ',', count);
    for (size_t i = 0; i < *count; i++)
        items[i] = lw_text_trim(arena, items[i]);
    if (text[0] == '\0')
        *count = 0;
    return items;
}

static bool read_settings(struct lw_arena *arena, const struct lw_desk_settings *settings,
                          struct desk_network *network, struct lw_error *error)
{
    network->has_tls = settings->certificate_file[0] != '\0';
    if (network->has_tls != (settings->key_file[0] != '\0'))
        return lw_error_set(error, "TLS needs both desk.certificate-file and desk.key-file.");
    char **proxies = split_list(arena, settings->proxies, &network->proxy_count);
    network->proxies = LW_ALLOC(arena, struct range, network->proxy_count);
    for (size_t i = 0; i < network->proxy_count; i++)
        if (!parse_range(arena, proxies[i], &network->proxies[i]))
            return lw_error_set(error,
                                "desk.proxies: '%s' is neither an IP address nor a range such as "
                                "10.0.0.0/8.",
                                proxies[i]);
    network->hosts = split_list(arena, lw_text_lower(arena, settings->hosts), &network->host_count);
    for (size_t i = 0; i < network->host_count; i++)
        if (!lw_text_is_made_of(network->hosts[i], "abcdefghijklmnopqrstuvwxyz0123456789.-_"))
            return lw_error_set(error,
                                "desk.hosts: '%s' is not a host name. Leave out the scheme and the "
                                "port.",
                                network->hosts[i]);
    return true;
}

struct desk_network *desk_network_new(struct lw_arena *arena,
                                      const struct lw_desk_settings *settings,
                                      struct lw_error *error)
{
    struct desk_network *network = LW_ALLOC(arena, struct desk_network, 1);
    return read_settings(arena, settings, network, error) ? network : NULL;
}

bool desk_network_may_listen(const struct desk_network *network, const struct sockaddr *address)
{
    struct in6_addr own = address_of(address);
    return network->has_tls || network->proxy_count > 0 || is_loopback(&own);
}

bool desk_network_accepts(const struct desk_network *network, const struct sockaddr *peer)
{
    struct in6_addr address = address_of(peer);
    return network->has_tls || is_loopback(&address) || is_proxy(network, &address);
}

/* Nobody can make an IP address resolve to another machine, so each is a safe name. */
bool desk_network_serves(const struct desk_network *network, const char *host)
{
    char name[256];
    bool bracketed = host[0] == '[';
    size_t size = strcspn(host + bracketed, bracketed ? "]" : ":");
    if (size >= sizeof name || (bracketed && host[size + 1] != ']'))
        return false;
    const char *port = host + size + (bracketed ? 2 : 0);
    if (port[0] != '\0' && (port[0] != ':' || !lw_text_is_made_of(port + 1, "0123456789")))
        return false;
    memcpy(name, host + bracketed, size);
    name[size] = '\0';
    struct in6_addr address;
    bool served = parse_address(name, &address) || strcasecmp(name, "localhost") == 0;
    for (size_t i = 0; !served && i < network->host_count; i++)
        served = strcasecmp(name, network->hosts[i]) == 0;
    return served;
}

const char *desk_network_client(const struct desk_network *network, struct lw_arena *arena,
                                const struct sockaddr *peer, const char *forwarded_for)
{
    struct in6_addr address = address_of(peer), earlier;
    size_t count;
    char **hops = split_list(arena, forwarded_for, &count);
    while (count > 0 && is_proxy(network, &address) && parse_address(hops[--count], &earlier))
        address = earlier;
    size_t size = IN6_IS_ADDR_V4MAPPED(&address) ? sizeof address : NETWORK_BYTES;
    return lw_text_hex(arena, (struct lw_bytes){address.s6_addr, size});
}
