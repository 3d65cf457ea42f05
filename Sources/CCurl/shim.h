// Swift cannot call variadic functions, so each kind of option gets a typed wrapper.
#pragma once

#include <curl/curl.h>
#include <stdint.h>

static inline void curl_set_number(CURL *easy, CURLoption option, long value) { curl_easy_setopt(easy, option, value); }

static inline void curl_set_text(CURL *easy, CURLoption option, const char *value) {
    curl_easy_setopt(easy, option, value);
}

static inline void curl_set_pointer(CURL *easy, CURLoption option, const void *value) {
    curl_easy_setopt(easy, option, value);
}

static inline void curl_set_writer(CURL *easy, CURLoption option, curl_write_callback writer) {
    curl_easy_setopt(easy, option, writer);
}

static inline void curl_set_listener(CURL *easy, curl_debug_callback listener) {
    curl_easy_setopt(easy, CURLOPT_DEBUGFUNCTION, listener);
    curl_easy_setopt(easy, CURLOPT_VERBOSE, 1L);
}

static inline void curl_set_progress(CURL *easy, curl_xferinfo_callback progress) {
    curl_easy_setopt(easy, CURLOPT_XFERINFOFUNCTION, progress);
    curl_easy_setopt(easy, CURLOPT_NOPROGRESS, 0L);
}

static inline long curl_get_number(CURL *easy, CURLINFO info) {
    long value = 0;
    curl_easy_getinfo(easy, info, &value);
    return value;
}

static inline int64_t curl_get_offset(CURL *easy, CURLINFO info) {
    curl_off_t value = 0;
    curl_easy_getinfo(easy, info, &value);
    return value;
}

static inline char *curl_get_pointer(CURL *easy, CURLINFO info) {
    char *value = NULL;
    curl_easy_getinfo(easy, info, &value);
    return value;
}

static inline struct curl_slist *curl_get_list(CURL *easy, CURLINFO info) {
    struct curl_slist *value = NULL;
    curl_easy_getinfo(easy, info, &value);
    return value;
}

static inline void curl_multi_set_number(CURLM *multi, CURLMoption option, long value) {
    curl_multi_setopt(multi, option, value);
}

static inline void curl_multi_set_callbacks(CURLM *multi, void *context, curl_socket_callback on_socket,
                                            curl_multi_timer_callback on_timer) {
    curl_multi_setopt(multi, CURLMOPT_SOCKETDATA, context);
    curl_multi_setopt(multi, CURLMOPT_SOCKETFUNCTION, on_socket);
    curl_multi_setopt(multi, CURLMOPT_TIMERDATA, context);
    curl_multi_setopt(multi, CURLMOPT_TIMERFUNCTION, on_timer);
}
