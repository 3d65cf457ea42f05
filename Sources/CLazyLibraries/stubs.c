// Loading these libraries and all that they need takes most of the time of a command such as `pollerd get`, which uses
// none of them. So the executable defines their functions itself, as stubs that load the library at the first call,
// and the linker's --as-needed then drops it from the start-up list.
//
// A function that is missing here, or another processor, only means that the library is loaded at the start as usual.
#if defined(__x86_64__)

#include <dlfcn.h>
#include <stdio.h>
#include <unistd.h>

struct stub {
    void *target;
    const char *library;
    const char *function;
};

__attribute__((used, visibility("hidden"))) void *lazy_resolve(struct stub *stub) {
    void *library = dlopen(stub->library, RTLD_LAZY);
    void *function = library ? dlsym(library, stub->function) : NULL;
    if (!function) {
        fprintf(stderr, "pollerd: %s\n", dlerror());
        _exit(1);
    }
    __atomic_store_n(&stub->target, function, __ATOMIC_RELEASE);
    return function;
}

// The first target of every stub, whose record is in r11. It keeps the integer arguments; no function here has others.
__attribute__((naked, visibility("hidden"))) void lazy_first_call(void) {
    __asm__("push %rdi; push %rsi; push %rdx; push %rcx; push %r8; push %r9; push %rax\n"
            "mov %r11, %rdi; call lazy_resolve; mov %rax, %r11\n"
            "pop %rax; pop %r9; pop %r8; pop %rcx; pop %rdx; pop %rsi; pop %rdi\n"
            "jmp *%r11");
}

#define STUB(library, function)                                                                                     \
    __attribute__((used)) static struct stub function##_stub = {(void *)lazy_first_call, library, #function};       \
    __attribute__((naked, visibility("hidden"))) void function(void) {                                              \
        __asm__("lea " #function "_stub(%rip), %r11; jmp *(%r11)");                                                 \
    }

#define CURL(function) STUB("libcurl.so.4", function)
CURL(curl_easy_cleanup) CURL(curl_easy_getinfo) CURL(curl_easy_init) CURL(curl_easy_reset) CURL(curl_easy_setopt)
CURL(curl_easy_strerror) CURL(curl_free) CURL(curl_global_init) CURL(curl_multi_add_handle) CURL(curl_multi_cleanup)
CURL(curl_multi_info_read) CURL(curl_multi_init) CURL(curl_multi_remove_handle) CURL(curl_multi_setopt)
CURL(curl_multi_socket_action) CURL(curl_multi_timeout) CURL(curl_slist_append) CURL(curl_slist_free_all) CURL(curl_url)
CURL(curl_url_cleanup) CURL(curl_url_get) CURL(curl_url_set)

#define MICROHTTPD(function) STUB("libmicrohttpd.so.12", function)
MICROHTTPD(MHD_add_response_header) MICROHTTPD(MHD_create_response_from_buffer)
MICROHTTPD(MHD_create_response_from_callback) MICROHTTPD(MHD_destroy_response) MICROHTTPD(MHD_get_connection_info)
MICROHTTPD(MHD_get_connection_values) MICROHTTPD(MHD_get_daemon_info) MICROHTTPD(MHD_get_timeout)
MICROHTTPD(MHD_lookup_connection_value) MICROHTTPD(MHD_queue_response) MICROHTTPD(MHD_resume_connection)
MICROHTTPD(MHD_run) MICROHTTPD(MHD_start_daemon) MICROHTTPD(MHD_suspend_connection)

#define MOSQUITTO(function) STUB("libmosquitto.so.1", function)
MOSQUITTO(mosquitto_connack_string) MOSQUITTO(mosquitto_connect) MOSQUITTO(mosquitto_connect_callback_set)
MOSQUITTO(mosquitto_destroy) MOSQUITTO(mosquitto_disconnect) MOSQUITTO(mosquitto_int_option)
MOSQUITTO(mosquitto_lib_init) MOSQUITTO(mosquitto_loop) MOSQUITTO(mosquitto_new) MOSQUITTO(mosquitto_publish)
MOSQUITTO(mosquitto_publish_callback_set) MOSQUITTO(mosquitto_strerror) MOSQUITTO(mosquitto_tls_set)
MOSQUITTO(mosquitto_username_pw_set)

#define XML(function) STUB("libxml2.so.2", function)
XML(htmlEntityLookup) XML(xmlCtxtReadIO) XML(xmlFreeDoc) XML(xmlFreeParserCtxt) XML(xmlInitParser) XML(xmlNewParserCtxt)
XML(xmlSAX2EntityDecl) XML(xmlSAX2GetEntity) XML(xmlSAX2GetParameterEntity) XML(xmlSAX2InternalSubset)
XML(xmlSAX2StartDocument) XML(xmlSetStructuredErrorFunc)

#endif
