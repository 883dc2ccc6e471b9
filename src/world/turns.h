/* Fights, rounds and the order of turns. The bytecode drives the loop and raises the events. */
#ifndef SKIRMISH_WORLD_TURNS_H
#define SKIRMISH_WORLD_TURNS_H

#include "world/world.h"

void sk_begin_fight(World *world);
void sk_end_fight(World *world, bool timed_out);
bool sk_declare_winner(World *world, int32_t team);

/* The queue is taken from its end. Either queue the living, or enqueue units one by one and then sort them. */
void sk_queue_the_living(World *world);
void sk_enqueue(World *world, const Unit *unit, Fraction initiative);
void sk_sort_queue(World *world);
/* Starts the turn of the next living unit; NULL if the round has none left. */
Unit *sk_begin_turn(World *world);
void sk_finish_turn(World *world);

#endif
