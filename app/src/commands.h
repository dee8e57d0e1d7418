/* The table of commands, in the order of `weft --help`. COMMAND(x) is `x_command`, in x.c.
 * Included once for each use of the table, so it has no guard. */
COMMAND(devices)
COMMAND(generate)
