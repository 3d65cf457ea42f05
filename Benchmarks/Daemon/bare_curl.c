// The least that a poller on libcurl's multi interface can cost: it fetches at pollerd's pace and discards the replies.
// usage: bare_curl URL BURSTS [HEADER]. Each burst is 50 requests over 6 connections, 50 ms after the last.
#include <curl/curl.h>
#include <stdlib.h>
#include <time.h>

enum { connections = 6, burst_size = 50, pace_nanoseconds = 50000000 };

static size_t discard(char *bytes, size_t size, size_t count, void *context) { return size * count; }

int main(int argc, char **argv) {
    CURLM *multi = curl_multi_init();
    CURL *handles[connections];
    for (int i = 0; i < connections; i++) {
        handles[i] = curl_easy_init();
        curl_easy_setopt(handles[i], CURLOPT_URL, argv[1]);
        curl_easy_setopt(handles[i], CURLOPT_WRITEFUNCTION, discard);
        curl_easy_setopt(handles[i], CURLOPT_NOSIGNAL, 1L);
        if (argc > 3) curl_easy_setopt(handles[i], CURLOPT_HTTPHEADER, curl_slist_append(NULL, argv[3]));
    }
    curl_multi_setopt(multi, CURLMOPT_MAXCONNECTS, (long)connections);
    for (int bursts = atoi(argv[2]); bursts > 0; bursts--) {
        int started = 0, ended = 0, count;
        while (started < connections) curl_multi_add_handle(multi, handles[started++]);
        while (ended < burst_size) {
            curl_multi_perform(multi, &count);
            for (CURLMsg *message; (message = curl_multi_info_read(multi, &count)); ended++) {
                if (message->data.result != CURLE_OK) return 1;
                CURL *handle = message->easy_handle;
                curl_multi_remove_handle(multi, handle);
                if (started++ < burst_size) curl_multi_add_handle(multi, handle);
            }
            if (ended < burst_size) curl_multi_poll(multi, NULL, 0, 1000, NULL);
        }
        nanosleep(&(struct timespec){0, pace_nanoseconds}, NULL);
    }
}
