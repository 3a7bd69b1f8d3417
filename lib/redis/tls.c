/* Sets OpenSSL up directly, because hiredis's own TLS context does not check the server's name. */
#include "redis/tls.h"

#include <hiredis/hiredis_ssl.h>
#include <openssl/err.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>
#include <string.h>

const char *lw_redis_tls_take_reason(void)
{
    unsigned long code = ERR_peek_error();
    ERR_clear_error();
    if (code == 0)
        return NULL;
    return ERR_SYSTEM_ERROR(code) ? strerror(ERR_GET_REASON(code)) : ERR_reason_error_string(code);
}

static bool fail_file(struct lw_error *error, const char *setting, const char *path)
{
    const char *reason = lw_redis_tls_take_reason();
    return lw_error_set(error, "%s: cannot use '%s': %s.", setting, path,
                        reason != NULL ? reason : "it is not a PEM file of the right kind");
}

static bool load_files(SSL_CTX *tls, const struct lw_redis_settings *settings,
                       struct lw_error *error)
{
    if (*settings->ca_file == '\0')
        (void)SSL_CTX_set_default_verify_paths(tls);
    else if (SSL_CTX_load_verify_file(tls, settings->ca_file) != 1)
        return fail_file(error, "redis.ca-file", settings->ca_file);
    if (*settings->certificate_file == '\0')
        return true;
    /* Set even when it is empty, or OpenSSL would ask for the password on the terminal. */
    SSL_CTX_set_default_passwd_cb_userdata(tls, (void *)settings->key_password);
    if (SSL_CTX_use_certificate_chain_file(tls, settings->certificate_file) != 1)
        return fail_file(error, "redis.certificate-file", settings->certificate_file);
    const char *key = *settings->key_file != '\0' ? settings->key_file : settings->certificate_file;
    if (SSL_CTX_use_PrivateKey_file(tls, key, SSL_FILETYPE_PEM) == 1 &&
        SSL_CTX_check_private_key(tls) == 1)
        return true;
    fail_file(error, "redis.key-file", key);
    return lw_error_set(error, "%s An encrypted key needs redis.key-password-file.", error->text);
}

static SSL *new_session(const struct lw_redis_settings *settings, struct lw_error *error)
{
    ERR_clear_error();
    SSL_CTX *tls = SSL_CTX_new(TLS_client_method());
    LW_ASSERT(tls != NULL && SSL_CTX_set_min_proto_version(tls, TLS1_2_VERSION) == 1);
    SSL_CTX_set_verify(tls, SSL_VERIFY_PEER, NULL);
    SSL *session = NULL;
    if (load_files(tls, settings, error)) {
        session = SSL_new(tls);
        LW_ASSERT(session != NULL);
    }
    SSL_CTX_free(tls);
    return session;
}

bool lw_redis_tls_check(const struct lw_redis_settings *settings, struct lw_error *error)
{
    if (!settings->tls)
        return true;
    SSL *session = new_session(settings, error);
    bool loaded = session != NULL;
    SSL_free(session);
    return loaded;
}

/* A certificate lists IP addresses apart from host names, and only a host name is sent as SNI. */
static bool expect_name(SSL *session, const char *name)
{
    SSL_set_hostflags(session, X509_CHECK_FLAG_NO_PARTIAL_WILDCARDS);
    return X509_VERIFY_PARAM_set1_ip_asc(SSL_get0_param(session), name) == 1 ||
           (SSL_set1_host(session, name) == 1 && SSL_set_tlsext_host_name(session, name) == 1);
}

static void explain_failure(const SSL *session, const char *name, struct lw_error *error)
{
    long verdict = SSL_get_verify_result(session);
    const char *reason = lw_redis_tls_take_reason();
    if (verdict == X509_V_ERR_HOSTNAME_MISMATCH || verdict == X509_V_ERR_IP_ADDRESS_MISMATCH)
        lw_error_set(error,
                     "its certificate is not for '%s'. Connect by a name that the certificate "
                     "has, or give that name as redis.server-name",
                     name);
    else if (verdict != X509_V_OK)
        lw_error_set(error, "its certificate is not trusted (%s). See redis.ca-file",
                     X509_verify_cert_error_string(verdict));
    else
        lw_error_set(error, "the TLS handshake failed (%s). Check that this is its TLS port",
                     reason != NULL ? reason : "no answer");
}

bool lw_redis_tls_start(redisContext *context, const struct lw_redis_settings *settings,
                        const char *host, struct lw_error *error)
{
    SSL *session = new_session(settings, error);
    if (session == NULL)
        return false;
    const char *name = *settings->server_name != '\0' ? settings->server_name : host;
    /* On success the context owns the session. */
    if (expect_name(session, name) && redisInitiateSSL(context, session) == REDIS_OK)
        return true;
    explain_failure(session, name, error);
    SSL_free(session);
    return false;
}
