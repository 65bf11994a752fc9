// Handlers for the end of a thread and for a fork. There is one thread, which does neither, so none is ever called.

int __cxa_thread_atexit(void (*)(void *), void *, void *) {
    return 0;
}

int pthread_atfork(void (*)(void), void (*)(void), void (*)(void)) {
    return 0;
}
