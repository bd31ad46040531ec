/* translator.c - the memory that blocks are translated in, and the executable memory that they then move to. */
#define _DEFAULT_SOURCE /* NOLINT: for anonymous mappings */
#include "sim/translator.h"
#include "sim/translate/block.h"
#include "sim/translate/quick.h"
#include <pthread.h>
#include <stdlib.h>
#include <sys/mman.h>

enum { CONSTANT_BYTES = 32 << 10, CODE_BYTES = 160 << 10, PAGES_BYTES = 256 << 10, CACHE_LINE_BYTES = 64 };

/* The start of a mapping of PAGES_BYTES. Translations are added while other threads run the older ones, so it is
 * both writable and executable. */
struct Pages {
    Pages *older;
    size_t used;
};

struct Translator {
    pthread_mutex_t lock; /* guards the rest, and the pages of every region */
    bool is_refused;      /* by the system; also read without the lock */
    Block block;
    uint8_t buffer[CONSTANT_BYTES + CODE_BYTES];
};

Translator *translator_create(void)
{
    Translator *translator = quick_is_possible() ? calloc(1, sizeof *translator) : NULL;
    if (translator && pthread_mutex_init(&translator->lock, NULL)) {
        free(translator);
        return NULL;
    }
    return translator;
}

void translator_destroy(Translator *translator)
{
    if (translator)
        pthread_mutex_destroy(&translator->lock);
    free(translator);
}

void translator_free_pages(Pages *pages)
{
    for (Pages *older; pages; pages = older) {
        older = pages->older;
        munmap(pages, PAGES_BYTES);
    }
}

/* Each piece has cache lines of its own, so that no processor has seen any of it before it is complete. */
static uint8_t *take_room(Pages **newest, size_t size)
{
    if (!*newest || (*newest)->used + size > PAGES_BYTES) {
        Pages *pages = mmap(NULL, PAGES_BYTES, PROT_READ | PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        if (pages == MAP_FAILED)
            return NULL;
        *pages = (Pages){*newest, CACHE_LINE_BYTES};
        *newest = pages;
    }
    uint8_t *room = (uint8_t *)*newest + (*newest)->used;
    (*newest)->used += align_up(size, CACHE_LINE_BYTES);
    return room;
}

/* A block that does not fit is cut short. Returns its entry, or NULL. */
static const uint8_t *write_block(Translator *translator, Step *first)
{
    Block *block = &translator->block;
    uint8_t *start = translator->buffer + CONSTANT_BYTES;
    for (unsigned limit = MAX_BLOCK_STEPS; limit; limit = block->count / 2) {
        block->as = (Assembler){translator->buffer, start, start, start, start + CODE_BYTES, false};
        const uint8_t *entry = block_translate(block, first, limit);
        if (!block->as.is_full)
            return block->count ? entry : NULL;
    }
    return NULL;
}

static void add_translation(Translator *translator, Step *first, uint32_t key)
{
    const Block *block = &translator->block;
    const uint8_t *entry = write_block(translator, first), *bytes = block->as.constants;
    if (!entry)
        return;
    size_t size = (size_t)(block->as.next - bytes);
    uint8_t *room = take_room(code_pages(first->code), CACHE_LINE_BYTES + size);
    if (!room) {
        __atomic_store_n(&translator->is_refused, true, __ATOMIC_RELAXED);
        return;
    }
    Translation *translation = (Translation *)room;
    *translation = (Translation){.last = block->steps[block->count - 1], .other = first->translation, .key = key};
    for (unsigned i = 0; i < block->count; i++)
        translation->vgpr_end = MAX(translation->vgpr_end, block->steps[i]->vgpr_end);
    memcpy(room + CACHE_LINE_BYTES, bytes, size);
    entry = room + CACHE_LINE_BYTES + (entry - bytes);
    memcpy(&translation->run, &entry, sizeof entry); /* C has no cast from data to code */
    __atomic_store_n(&first->translation, translation, __ATOMIC_RELEASE);
}

void translator_translate(Translator *translator, const Wave *wave, Step *first)
{
    if (__atomic_load_n(&translator->is_refused, __ATOMIC_RELAXED))
        return;
    pthread_mutex_lock(&translator->lock);
    translator->block.wave = wave;
    if (!translation_for(first, wave))
        add_translation(translator, first, translation_key(wave));
    pthread_mutex_unlock(&translator->lock);
}
