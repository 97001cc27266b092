/* C++ passes this address to __cxa_atexit, to say which shared object a destructor belongs to. */
void *__dso_handle; /* NOLINT: the ABI's name */
