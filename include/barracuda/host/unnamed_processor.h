/* The output of -E names this file when the processor comes from the environment or the machine, which ccache cannot
 * see. ccache finds __TIME__ here, and so always asks the preprocessor, whose output tells the processors apart. */
