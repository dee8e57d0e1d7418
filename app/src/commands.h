/* The table of commands, in the order of `weft --help`. COMMAND(x) is `x_command`, in x.c.
 * Included once for each use of the table, so it has no guard. */
COMMAND(run)
COMMAND(check)
COMMAND(graph)
COMMAND(describe)
COMMAND(devices)
COMMAND(generate)
COMMAND(inspect)
COMMAND(compare)
COMMAND(recover)
COMMAND(merge)
