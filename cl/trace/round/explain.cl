// A line's own account of itself, for a batch of one. Without EXPLAINS none of this is compiled.

#if EXPLAINS

// Begins a record with the direction and the number of the line's last point.
static void beginAbout(ClabiRecord* record, const Bundle* bundle, int pointsOn) {
  clabi_begin(record, isBackward(INT_LANE(bundle->id, 0)) ? "backward " : "forward ");
  clabi_add(record, INT_LANE(bundle->line.steps, 0) + pointsOn);
}

static void addNumber(ClabiRecord* record, constant const char* label, Real value, int digits) {
  clabi_add(record, label);
  clabi_add(record, LANE(value, 0), digits);
}

static void addPosition(ClabiRecord* record, const Domain* d, WorldInfo world, const Bundle* b) {
  const Vec p = toOutput(&b->sampler, d, b->line.position);
  addNumber(record, ": position ", inner(p, everyLane(world.rowX.xyz)) + world.rowX.w, 8);
  addNumber(record, " ", inner(p, everyLane(world.rowY.xyz)) + world.rowY.w, 8);
  addNumber(record, " ", inner(p, everyLane(world.rowZ.xyz)) + world.rowZ.w, 8);
}

static void addPoint(ClabiRecord* record, const Domain* d, WorldInfo world, const Bundle* b) {
  addPosition(record, d, world, b);
  addNumber(record, ", speed ", sqrt(b->line.step.k[0].speedSquared) * world.speedUnit, 6);
}

static void explainSeed(global ClabiLog* log, const Domain* d, WorldInfo world, const Bundle* b) {
  if (INT_LANE(b->line.reason, 0) == Reason_seed_outside) return;
  ClabiRecord record;
  beginAbout(&record, b, 0);
  addPoint(&record, d, world, b);
  clabi_log(log, &record);
}

static void explainStep(global ClabiLog* log, const Domain* d, WorldInfo world, const Bundle* b,
                        const Step* step, Mask gained) {
  const bool rejected = !INT_LANE(b->line.isAccepted, 0);
  if (rejected ? INT_LANE(b->line.reason, 0) != RUNNING : !INT_LANE(gained, 0)) return;
  ClabiRecord record;
  beginAbout(&record, b, rejected);
  if (rejected) {
    clabi_add(&record, ": rejected");
  } else {
    addPoint(&record, d, world, b);
  }
  const Real size = SUBSTEPS && !UNSTEADY   ? b->line.stride
                    : CELLWISE && !rejected ? step->part * step->size
                                            : step->size;
  addNumber(&record, ", step ", fabs(size) * (BY_TIME ? sqrt(squared(step->k[0].cells)) : 1), 4);
  addNumber(&record, ", error ", stepError(step), 3);
  clabi_log(log, &record);
}

static void explainEnd(global ClabiLog* log, const Domain* d, WorldInfo world, const Bundle* b) {
  const int reason = INT_LANE(b->line.reason, 0);
  if (reason == RUNNING || reason == ARRIVED) return;
  ClabiRecord record;
  beginAbout(&record, b, 0);
  if (reason != Reason_seed_outside) addPosition(&record, d, world, b);
  clabi_add(&record, ", ends: ");
  clabi_add(&record, reasonNames[publicReason(reason)]);
  clabi_log(log, &record);
}

#else

typedef uint ClabiLog;
#define explainSeed(log, d, world, bundle)
#define explainStep(log, d, world, bundle, step, gained)
#define explainEnd(log, d, world, bundle)

#endif
