#include <RCCE_lib.h>

int RCCE_debug_synch;
int RCCE_debug_comm;
int RCCE_debug_debug;
int RCCE_debug_RPC;

#define TEXT(name) [RCCE_ERROR_##name - RCCE_ERROR_BASE]

static const char texts[][RCCE_MAX_ERROR_STRING] = {
    "Success",
    TEXT(TARGET) = "The target is no valid buffer",
    TEXT(SOURCE) = "The source is no valid buffer",
    TEXT(ID) = "No such UE, or not one to address here",
    TEXT(MESSAGE_LENGTH) = "Wrong message length",
    TEXT(FLAG_UNDEFINED) = "No flag given",
    TEXT(NUM_UES) = "Wrong number of UEs",
    TEXT(DATA_OVERLAP) = "Source and target overlap",
    TEXT(ALIGNMENT) = "The buffer does not begin on a line",
    TEXT(DEBUG_FLAG) = "No such debug topic",
    TEXT(FLAG_NOT_IN_COMM_BUFFER) = "The flag is outside this UE's MPB",
    TEXT(FLAG_STATUS_UNDEFINED) = "The status is neither set nor unset",
    TEXT(FLAG_NOT_ALLOCATED) = "The flag is not allocated",
    TEXT(VAL_UNDEFINED) = "No pointer given for the result",
    TEXT(INVALID_ERROR_CODE) = "No such error code",
    TEXT(RPC_NOT_ALLOCATED) = "No power request given",
    TEXT(RPC_INTERNAL) = "The voltage controller failed",
    TEXT(MULTIPLE_RPC_REQUESTS) = "A power request is already active",
    TEXT(FDIVIDER) = "The divider needs a higher voltage",
    TEXT(FREQUENCY_EXCEEDED) = "The frequency is too high",
    TEXT(NO_ACTIVE_RPC_REQUEST) = "No power request is active",
    TEXT(STALE_RPC_REQUEST) = "The power request is already finished",
    TEXT(COMM_UNDEFINED) = "No communicator given",
    TEXT(ILLEGAL_OP) = "No such reduction",
    TEXT(ILLEGAL_TYPE) = "No such data type",
    TEXT(MALLOC) = "Out of memory",
    TEXT(COMM_INITIALIZED) = "The communicator is not initialised",
    TEXT(CORE_NOT_IN_HOSTFILE) = "This core is not in the host file",
    TEXT(NO_MULTICAST_SUPPORT) = "Multicast is not available",
};

static const char *get_error_text(int code)
{
    if (code == RCCE_SUCCESS)
        return texts[0];
    unsigned index = (unsigned)code - RCCE_ERROR_BASE;
    return index >= 1 && index < sizeof texts / sizeof texts[0] ? texts[index] : "";
}

int RCCE_error_return(int debugging, int code)
{
    if (debugging && code != RCCE_SUCCESS)
        (void)fprintf(STDERR, "Error on UE %d: %s\n", RCCE_IAM, get_error_text(code));
    return code;
}

int RCCE_error_string(int code, char *text, int *length)
{
    if (text == NULL || length == NULL)
        return RCCE_error_return(RCCE_debug_debug, RCCE_ERROR_VAL_UNDEFINED);
    size_t bytes = strlen(get_error_text(code));
    memcpy(text, get_error_text(code), bytes + 1);
    *length = (int)bytes;
    return RCCE_error_return(RCCE_debug_debug,
                             bytes == 0 ? RCCE_ERROR_INVALID_ERROR_CODE : RCCE_SUCCESS);
}

static int set_debug_topic(int topic, int is_enabled)
{
    static const struct {
        int topic;
        int *variable;
    } topics[] = {{RCCE_DEBUG_SYNCH, &RCCE_debug_synch},
                  {RCCE_DEBUG_COMM, &RCCE_debug_comm},
                  {RCCE_DEBUG_DEBUG, &RCCE_debug_debug},
                  {RCCE_DEBUG_RPC, &RCCE_debug_RPC}};
    int result = RCCE_ERROR_DEBUG_FLAG;
    for (size_t index = 0; index < sizeof topics / sizeof topics[0]; index++) {
        if (topic == RCCE_DEBUG_ALL || topic == topics[index].topic) {
            *topics[index].variable = is_enabled;
            result = RCCE_SUCCESS;
        }
    }
    return RCCE_error_return(RCCE_debug_debug, result);
}

int RCCE_debug_set(int topic)
{
    return set_debug_topic(topic, 1);
}

int RCCE_debug_unset(int topic)
{
    return set_debug_topic(topic, 0);
}
