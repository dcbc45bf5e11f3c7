/* Questions for the dynamic linker. */
#include "call.h"

#include <dlfcn.h>
#include <limits.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static void *symbol_in(const char *module, const char *symbol) {
    void *handle = dlopen(module, RTLD_LAZY | RTLD_NOLOAD);
    if (!handle) return NULL;
    void *address = dlsym(handle, symbol);
    dlclose(handle);
    return address;
}

void *gong_next(const char *symbol, void *caller) {
    void *address = dlsym(RTLD_NEXT, symbol);
    /* A Fortran binding that came with a plug-in is visible only from that plug-in. */
    Dl_info from;
    if (!address && dladdr(caller, &from)) address = symbol_in(from.dli_fname, symbol);
    if (!address) {
        fprintf(stderr, "gong record: the program calls %s, which its MPI library lacks: check --mpicc\n", symbol);
        _exit(2);
    }
    return address;
}

struct place {
    uintptr_t address;
    const char *module;
};

static int find_module(struct dl_phdr_info *module, size_t size, void *data) {
    struct place *place = data;
    (void)size;
    for (int i = 0; i < module->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &module->dlpi_phdr[i];
        if (segment->p_type == PT_LOAD && place->address - module->dlpi_addr - segment->p_vaddr < segment->p_memsz) {
            place->address -= module->dlpi_addr;
            place->module = *module->dlpi_name ? module->dlpi_name : "/proc/self/exe";
            return 1;
        }
    }
    return 0;
}

/* The module's size and date let the reader see that it has been rebuilt, and that its symbols would mislead. */
void gong_write_site(const char *function, void *caller) {
    static const char *last_module;
    static char path[PATH_MAX];
    static struct stat status;
    struct place place = {(uintptr_t)caller, ""};
    dl_iterate_phdr(find_module, &place);
    if (place.module != last_module && (!realpath(place.module, path) || stat(path, &status) != 0)) *path = '\0';
    last_module = place.module;
    gong_text(function);
    gong_text(path);
    gong_number((uint64_t)status.st_size);
    gong_number((uint64_t)status.st_mtime);
    gong_number(place.address);
}

/* A script's MPI is loaded long after gong record has looked at the interpreter, so it is checked here. */
void gong_refuse_second_mpi(void) {
    Dl_info self, first = {0}, other;
    dladdr((void *)gong_next, &self);
    for (const struct link_map *module = _r_debug.r_map; module; module = module->l_next) {
        void *init = strstr(module->l_name, "libmpi") ? symbol_in(module->l_name, "PMPI_Init") : NULL;
        if (!init || !dladdr(init, &other) || other.dli_fbase == self.dli_fbase) continue;
        if (!first.dli_fbase) first = other;
        if (other.dli_fbase == first.dli_fbase) continue;
        fprintf(stderr, "gong record: the program and the recorder use different MPI libraries (%s and %s): "
                        "name the mpicc of the program's own MPI with --mpicc\n", first.dli_fname, other.dli_fname);
        _exit(2);
    }
}
