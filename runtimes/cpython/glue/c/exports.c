// Starting Python, and running a program. _fuelbox/program.py does most of it.

#include "python.h"

// Free memory in the snapshot, so that a small run never has to grow it.
#define HEADROOM (4 << 20)

// The link step writes this table of the packages' extension modules.
extern struct _inittab fuelbox_extensions[];

void __wasm_call_ctors(void);

static PyObject *run_program;
static bool has_run;

static void check(PyStatus status) {
    if (PyStatus_Exception(status)) {
        Py_ExitStatusException(status);
    }
}

void exports_runtime_initialise(uint32_t) {
    __wasm_call_ctors();
    PyPreConfig preliminary;
    PyPreConfig_InitIsolatedConfig(&preliminary);
    preliminary.utf8_mode = 1;
    check(Py_PreInitialize(&preliminary));
    PyImport_AppendInittab("_host", PyInit__host);
    PyImport_ExtendInittab(fuelbox_extensions);

    PyConfig config;
    PyConfig_InitIsolatedConfig(&config);
    // Equal runs must burn equal fuel.
    config.use_hash_seed = 1, config.hash_seed = 0;
    config.write_bytecode = 0, config.module_search_paths_set = 1;
    check(PyConfig_SetString(&config, &config.home, L"/runtime"));
    check(PyConfig_SetString(&config, &config.stdlib_dir, L"/runtime/python3.13"));
    check(PyWideStringList_Append(&config.module_search_paths, L"/runtime/python3.13"));
    check(PyWideStringList_Append(&config.module_search_paths, L"/runtime/site-packages"));
    check(Py_InitializeFromConfig(&config));
    // CPython gives WASI half the depth of C calls that Linux has. Our stack has room for all of it.
    PyThreadState_Get()->c_recursion_remaining += 5000;

    PyObject *startup = PyImport_ImportModule("_fuelbox.startup");
    if (!startup || !(run_program = PyObject_CallMethod(startup, "initialise", NULL))) {
        PyErr_Print();
        abort();
    }
    void *volatile headroom = malloc(HEADROOM);
    free(headroom);
}

static PyObject *describe_program(runtime_program_t *program) {
    PyObject *arguments = PyList_New(program->arguments.len), *environment = PyList_New(program->environment.len);
    for (size_t index = 0; index < program->arguments.len; index++) {
        PyList_SET_ITEM(arguments, index, text_of(&program->arguments.ptr[index]));
    }
    for (size_t index = 0; index < program->environment.len; index++) {
        runtime_tuple2_string_string_t *variable = &program->environment.ptr[index];
        PyList_SET_ITEM(environment, index, Py_BuildValue("NN", text_of(&variable->f0), text_of(&variable->f1)));
    }
    return Py_BuildValue("NNy#NNKNNIK", text_of(&program->source), text_of(&program->file_name), program->inputs.ptr,
                         (Py_ssize_t)program->inputs.len, arguments, environment, program->tools,
                         PyBool_FromLong(program->in_session), PyBool_FromLong(program->internal),
                         program->limits.recursion, program->limits.result_size);
}

// The generated code frees the copy.
static runtime_string_t copy_of(const char *bytes, Py_ssize_t length) {
    return (runtime_string_t){length ? memcpy(malloc(length), bytes, length) : (void *)1, length};
}

// A success is a tuple of three, and a failure one of five.
static bool read_completion(PyObject *result, runtime_completion_t *completion) {
    const char *texts[4];
    Py_ssize_t lengths[4];
    PyObject *exit_code;
    if (PyTuple_Check(result) && PyTuple_GET_SIZE(result) == 3) {
        int is_error;
        if (!PyArg_ParseTuple(result, "ps#s#", &is_error, &texts[0], &lengths[0], &texts[1], &lengths[1])) {
            return false;
        }
        completion->tag = RUNS_COMPLETION_RETURNED;
        // Both cases of the result are a pointer and a length.
        completion->val.returned =
            (runs_success_t){{is_error, {.err = copy_of(texts[0], lengths[0])}}, copy_of(texts[1], lengths[1])};
        return true;
    }
    if (!PyArg_ParseTuple(result, "s#s#s#Oz#", &texts[0], &lengths[0], &texts[1], &lengths[1], &texts[2], &lengths[2],
                          &exit_code, &texts[3], &lengths[3])) {
        return false;
    }
    completion->tag = RUNS_COMPLETION_RAISED;
    completion->val.raised = (runs_exception_t){
        copy_of(texts[0], lengths[0]),
        copy_of(texts[1], lengths[1]),
        copy_of(texts[2], lengths[2]),
        {!Py_IsNone(exit_code), Py_IsNone(exit_code) ? 0 : PyLong_AsInt(exit_code)},
        {texts[3] != NULL, copy_of(texts[3], lengths[3])},
    };
    return true;
}

void exports_runtime_run(runtime_program_t *program, runtime_completion_t *completion) {
    if (!has_run) {
        set_working_directory(program->working_directory.ptr, program->working_directory.len);
        has_run = true;
    }
    sqlite_begin_run();
    PyObject *arguments = describe_program(program);
    runtime_program_free(program);
    PyObject *result = PyObject_CallObject(run_program, arguments);
    if (!result || !read_completion(result, completion)) {
        // The program has broken what reporting relies on, as by deleting a builtin.
        PyObject *error = PyErr_GetRaisedException();
        const char *message = "the run's result could not be reported";
        Py_XSETREF(result, Py_BuildValue("sssOO", Py_TYPE(error)->tp_name, message, "", Py_None, Py_None));
        read_completion(result, completion);
        Py_DECREF(error);
    }
    Py_DECREF(arguments);
    Py_DECREF(result);
    PyErr_Clear();
    descriptors_end_run();
}

// The host evaluates expressions in the built-in interpreter.
void exports_runtime_evaluate(runtime_expression_t *, runtime_completion_t *) {
    abort();
}

void exports_runtime_prepare_rows(runtime_expression_t *, runtime_list_string_t *, runtime_completion_t *) {
    abort();
}

void exports_runtime_evaluate_rows(runtime_list_u8_t *, bool) {
    abort();
}

// The generated code wants this of an object file that describes the world. `cargo xtask` adds that description itself.
void __component_type_object_force_link_runtime(void) {}
