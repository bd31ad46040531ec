/* steps.c - chooses the steps of a transform, and where each finds its lines. */
#include "libraries/cufft/steps.h"

/* Short columns let a block take several neighbours, which lie side by side in memory. */
enum { LONGEST_COLUMN = 512 };

typedef struct {
    Steps *steps;
    const Problem *problem;
    int64_t work_in_use; /* by the axis in hand */
} Planner;

int64_t convolution_length(int64_t length)
{
    int64_t rest = length;
    for (int factor = 2; factor <= LARGEST_RADIX; factor++)
        while (rest > 1 && rest % factor == 0)
            rest /= factor;
    return rest > 1 ? (int64_t)1 << bit_length((uint64_t)(2 * length - 2)) : 0;
}

int64_t step_line_count(const Step *step)
{
    int64_t count = 1;
    for (int i = 0; i < step->loop_count; i++)
        count *= step->counts[i];
    return count;
}

static bool fits_in_block(const Planner *planner, int64_t length)
{
    return length * number_bytes(planner->problem) <= SHARED_BYTES;
}

static void add(Planner *planner, Step step)
{
    planner->steps->steps[planner->steps->count++] = step;
}

/* Room in the work area for the step's lines, one after another. */
static Side take_work(Planner *planner, const Step *step)
{
    Side side = {PLACE_WORK, planner->work_in_use, FORM_COMPLEX, step->length, .stride = 1, .weight = 1};
    int64_t size = step->length;
    for (int i = 0; i < step->loop_count; i++) {
        side.steps[i] = size;
        size *= step->counts[i];
    }
    planner->work_in_use += size * number_bytes(planner->problem);
    planner->steps->work_bytes = MAX(planner->steps->work_bytes, planner->work_in_use);
    return side;
}

static void push_front(int64_t *values, int64_t value)
{
    memmove(values + 1, values, (MAX_LOOPS - 1) * sizeof *values);
    values[0] = value;
}

/* A new first coordinate takes `line_weight` points at a time, and each line then takes `point_weight`. */
static void split_side(Side *side, int64_t line_weight, int64_t point_weight)
{
    push_front(side->steps, 0);
    push_front(side->weights, side->weight * line_weight);
    side->weight *= point_weight;
}

static Step split(Step step, int64_t line_count)
{
    push_front(step.counts, line_count);
    step.loop_count++;
    step.length /= line_count;
    return step;
}

/* For a length whose factors are all radices. Input in the work area is overwritten. */
static void add_smooth(Planner *planner, Step step)
{
    while (!fits_in_block(planner, step.length)) {
        int64_t rows = LONGEST_COLUMN;
        while (step.length % rows || rows * rows > step.length)
            rows--;
        int64_t columns = step.length / rows;
        Side between = step.in.place == PLACE_WORK ? step.in : take_work(planner, &step);

        Step down = split(step, columns);
        down.out = between;
        down.columns = columns;
        down.filters = false;
        split_side(&down.in, 1, columns);
        split_side(&down.out, 1, columns);
        add(planner, down);

        /* Point c of row r becomes point r + c rows of the result. */
        step = split(step, rows);
        step.in = between;
        split_side(&step.in, columns, 1);
        split_side(&step.out, 1, rows);
    }
    add(planner, step);
}

static void add_convolution(Planner *planner, Step step)
{
    step.length = convolution_length(step.length);
    step.in.has_chirp = step.out.has_chirp = true;
    Step there = step, back = step;
    there.filters = true;
    there.convolves = fits_in_block(planner, step.length);
    if (there.convolves) {
        add(planner, there);
        return;
    }
    there.out = back.in = take_work(planner, &step);
    add_smooth(planner, there);
    add_smooth(planner, back);
}

static int64_t element_size(const Side *side)
{
    return side->form == FORM_REAL ? 1 : 2;
}

/* In place, one block must not write what another has yet to read. */
static bool keeps_to_own_lines(const Step *step)
{
    const Side *in = &step->in, *out = &step->out;
    if (in->stride != out->stride || (in->form != out->form && in->stride != 1))
        return false;
    for (int i = 0; i < step->loop_count; i++) {
        int64_t distance = in->steps[i] * element_size(in);
        if (distance != out->steps[i] * element_size(out) ||
            (in->form != out->form && distance / 2 <= step->length / 2))
            return false;
    }
    return true;
}

/* A transform of one point is a copy. */
static void copy_input_to_work(Planner *planner, Step *step)
{
    Side copy = take_work(planner, step);
    Step copying = split(*step, step->length);
    copying.out = step->in = copy;
    split_side(&copying.in, 1, 1);
    split_side(&copying.out, 1, 1);
    add(planner, copying);
}

typedef struct {
    Place place;
    Form form;
    Layout layout;
} Array;

/* Without a layout an array is packed, except that in place a real row has room for its transform. */
static Array array_of(const Problem *problem, Place place, bool is_in_place)
{
    Array array = place == PLACE_INPUT ? (Array){place, problem->input_form, problem->input}
                                       : (Array){place, problem->output_form, problem->output};
    if (array.layout.is_given)
        return array;
    int64_t *steps = array.layout.steps, half = problem->lengths[0] / 2 + 1;
    steps[0] = 1;
    steps[1] = array.form == FORM_HALF ? half : problem->lengths[0];
    if (array.form == FORM_REAL && is_in_place)
        steps[1] = 2 * half;
    for (int i = 2; i <= problem->rank; i++)
        steps[i] = steps[i - 1] * problem->lengths[i - 1];
    return array;
}

static Side side_of(const Problem *problem, int axis, const Array *array)
{
    return (Side){array->place,
                  .form = axis ? FORM_COMPLEX : array->form,
                  .length = problem->lengths[axis],
                  .stride = array->layout.steps[axis],
                  .weight = 1,
                  .is_directed = true};
}

/* The other axes and the batch number the lines, the one with the shortest step first. */
static Step step_along(const Problem *problem, int axis, const Array *from, const Array *to)
{
    Step step = {axis, problem->lengths[axis], .in = side_of(problem, axis, from), .out = side_of(problem, axis, to),
                 .columns = 1};
    for (int other = 0; other <= problem->rank; other++) {
        int64_t count = problem->lengths[other];
        if (!other && problem->input_form != FORM_COMPLEX)
            count = count / 2 + 1;
        if (other == axis || count == 1)
            continue;
        int i = step.loop_count++;
        for (; i && step.in.steps[i - 1] > from->layout.steps[other]; i--) {
            step.counts[i] = step.counts[i - 1];
            step.in.steps[i] = step.in.steps[i - 1];
            step.out.steps[i] = step.out.steps[i - 1];
        }
        step.counts[i] = count;
        step.in.steps[i] = from->layout.steps[other];
        step.out.steps[i] = to->layout.steps[other];
    }
    return step;
}

static void add_axis(Planner *planner, Step step, bool is_in_place)
{
    int64_t convolution = convolution_length(step.length);
    planner->work_in_use = 0;
    if (step.length == 1 && step.in.place == step.out.place)
        return;
    bool is_one_step = fits_in_block(planner, MAX(convolution, step.length));
    if (is_in_place && is_one_step && !keeps_to_own_lines(&step))
        copy_input_to_work(planner, &step);
    (convolution ? add_convolution : add_smooth)(planner, step);
}

/* Only the last axis moves the data. The others are transformed where it is complex: a real result comes last. */
void steps_plan(Steps *steps, const Problem *problem, bool is_in_place)
{
    Planner planner = {steps, problem, 0};
    steps->count = 0;
    steps->work_bytes = 0;
    for (int axis = 0; axis < problem->rank; axis++)
        if (!problem->lengths[axis])
            return;
    Array input = array_of(problem, PLACE_INPUT, is_in_place), output = array_of(problem, PLACE_OUTPUT, is_in_place);
    bool ends_real = output.form == FORM_REAL;
    for (int axis = 1; ends_real && axis < problem->rank; axis++)
        add_axis(&planner, step_along(problem, axis, &input, &input), false);
    add_axis(&planner, step_along(problem, 0, &input, &output), is_in_place);
    for (int axis = 1; !ends_real && axis < problem->rank; axis++)
        add_axis(&planner, step_along(problem, axis, &output, &output), false);
}
