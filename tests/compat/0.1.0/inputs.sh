#!/bin/sh
# Makes what the jobs read.
exec weft generate data --events 16 --occupancy 0.002 --seed 5 --format frd
