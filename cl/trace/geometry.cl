// The contract between a geometry and the rest of the tracer. The host puts a geometry's files
// before this one, so the compiler checks them against it. The files after it use nothing else of
// a geometry, and never look inside its types:
//
//   Position  where each lane's line is
//   Place     one lane's Position in memory
//   Domain    the grid, its values and the box that lines stay in
//   Sampler   the cell that each lane holds
//   Boundary  the surface on which a line is to end
//
// A Vec is in the coordinates of the cell that the line is in, in which a cell is 1 wide. The
// geometry defines:
//
//   ISOTROPIC    1 if a cell is the unit of length too, in every direction
//   OPEN_FACES   1 if a line learns that it has left only when it looks for its next cell
//   MAY_TRAP     1 if the flow may jump, so that it can hold a line where it is not zero
//   LEAST_STEP   the shortest step that a face may leave, as a part of Limits.leastSubstep
//   LINEAR_SPAN  a part of a cell over which a difference of velocities gives their derivative
//
// A geometry also supplies the kernels' entry points, which take its own parameters: one that calls
// traceRound(), and those that fill attributes.

// ---- Sampling

INLINE void forgetCell(Sampler* s);
// Says which lanes need another cell for these positions. Each of those must then call loadCell(),
// after which measureCells() follows for all lanes at once.
INLINE Mask aim(Sampler* s, const Domain* d, Position p);
INLINE void loadCell(Sampler* s, const Domain* d, uint lane);
OUTLINED void measureCells(Sampler* s, const Domain* d);
// Prefetches what loadCell() will read.
INLINE void requestCell(const Sampler* s, const Domain* d, uint lane);

// Gives the position of the last aim, in a form that is good only for sampling the cell held.
INLINE Position aimedAt(const Sampler* s);
// In UNSTEADY flow a sampler holds its cell in both snapshots, and samples them at this moment.
INLINE void setMoment(Sampler* s, Moment moment);
// The position is in the cell held. Past its faces, that cell's polynomial goes on.
INLINE Vec velocityAt(const Sampler* s, const Domain* d, Position p);
// These give squares in the unit of length: of any move, and of the velocity at the position.
INLINE Real lengthSquaredOf(const Sampler* s, const Domain* d, Position p, Vec move);
INLINE Real speedSquaredAt(const Sampler* s, const Domain* d, Position p, Vec velocity);

// These give the stored values, and their derivative by length along an axis of the local frame.
// Along a curved axis, that has the terms that make a curl right.
INLINE Vec valueAt(const Sampler* s, Position p);
INLINE Vec gradientAt(const Sampler* s, const Domain* d, Position p, int axis);

// Gives the watched numbers after this part of the time between the snapshots.
INLINE Vec watchedAt(const Sampler* s, Position p, Real part);
// Turns the components of a vector at the position, or of a curl, into those of the output.
INLINE Vec inOutputAxes(const Sampler* s, const Domain* d, Position p, Vec v, bool isCurl);

// ---- Moving

INLINE Position movedBy(Position p, Real scale, Vec direction);
INLINE Position choosePosition(Mask first, Position a, Position b);
// Both positions are in one cell.
INLINE Vec between(Position from, Position to);
// Gives the point in the local frame. The sampler holds the position's cell.
INLINE Vec toOutput(const Sampler* s, const Domain* d, Position p);
// Gives the point in the Cartesian frame of Stops. Only on a map does that differ from the output.
INLINE Vec inSpace(const Sampler* s, const Domain* d, Position p);
// A landmark can be compared with positions in other cells. The way from it counts its own cell's
// widths, along axes that all cells share. headingAt() turns a direction into those axes.
INLINE Position landmarkAt(const Sampler* s, const Domain* d, Position p);
INLINE Vec fromLandmark(const Sampler* s, const Domain* d, Position landmark, Position p);
INLINE Vec headingAt(const Sampler* s, const Domain* d, Position p, Vec direction);

// ---- Faces

// Says how many times `heading` takes a position `beyond` its next face, but at most `most`.
INLINE Real wayToFace(const Domain* d, Position p, Vec heading, float beyond, float most);
// Shortens such a way where the cell's coordinates bend in ways that a step's error does not show.
INLINE Real safeWay(Position p, Vec heading, Real way);
// Finds the first face that a move passes by `beyond`. `first` and `last` are the move's slopes.
INLINE Approach approachToFace(const Domain* d, Position p, Vec move, Vec first, Vec last,
                               float beyond);
// These treat the position's own cell as larger by `slack`.
INLINE Mask isBeyondOwnCell(const Domain* d, Position p, float slack);
INLINE Position intoOwnCell(const Domain* d, Position p, float slack);
// Aims at the cell that a step's end has reached, or at its own where `moves` is not set. Once that
// cell is loaded and measured, enterNext() gives the end as a position in it.
OUTLINED Mask aimAtNext(Sampler* s, const Domain* d, Position end, Vec direction, Mask moves,
                        uint turn);
INLINE Position enterNext(const Sampler* s, const Domain* d, Position end);

// ---- Ends

// Says which seeds are outside. One that misses the domain by a rounding error is moved onto it.
INLINE Mask admitSeed(const Domain* d, Position* seed);
INLINE Mask isOutsideDomain(const Sampler* s, const Domain* d, Position p);
// Gives the domain's boundary, or where `isBlocked` that of its part within the position's cell.
INLINE Boundary boundaryFor(const Domain* d, Position p, Mask isBlocked);
INLINE Mask isBeyond(const Sampler* s, const Domain* d, Boundary boundary, Position p);
INLINE Position ontoBoundary(Boundary boundary, Position p);

// ---- Parking

INLINE Place placeOf(const Position* p, int lane);
INLINE void setPlace(Position* p, int lane, Place place);
// A mark is three floats from which the geometry's attribute kernels get a position back.
INLINE Vec markOf(const Domain* d, Position p);
// The kernels that sort seeds need just one function, in a file of its own:
//   uint sortKey(Place seed, SeedBins bins)

// ---- Optional parts

#if !CELLWISE
// Steps may cross cells. This gives the same place as a position in the cell that it lies in.
INLINE Position normalized(Position p);
// Gives a position within the first or the second cell that a move crosses between its ends.
INLINE Position inCrossedCell(Position p, Vec move, int which);
INLINE Mask holdsInvalid(const Sampler* s);
// Says how many times `heading` takes a position `beyond` the domain's boundary.
INLINE Real wayToBoundary(const Domain* d, Position p, Vec heading, float beyond);
// Prefetches the cells of positions that the lines are about to reach.
INLINE void requestCellsAt(Sampler* s, const Domain* d, Position p);
// Says by how much velocityAt() may miss one smooth field, within a step of the position. Near an
// invalid value that is infinite.
INLINE Real roughnessNear(const Domain* d, Position p);
// Gives a bit for each side of the domain that the position is beyond.
INLINE Integer sidesPassed(const Domain* d, Position p);
// Gives the same place as a position from which steps within cells can start.
INLINE Position inReachableCell(const Domain* d, Position p);
#endif

#if OPEN_FACES
// After aimAtNext(), these say which steps have no cell to go to, and which are to be tried again.
// No step waits at the last turn of a tile.
INLINE Mask hasLeftDomain(const Sampler* s);
INLINE Mask waitsToSearch(const Sampler* s);
#endif

#if PAGED
// The values are in blocks. This gives the first block that loadCell() found absent, or ABSENT.
INLINE Integer absentBlock(const Sampler* s);
// Gives the blocks that hold the positions' cells. It spoils the sampler for further use.
INLINE Integer blockAt(Sampler* s, const Domain* d, Position p);
#endif
