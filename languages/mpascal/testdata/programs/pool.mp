(* Replicated workers count the placings of n queens. Locks and channels lie in records and on the heap. *)
PROGRAM Queens;
ARCHITECTURE SHARED(4);
CONST n = 6; workers = 5;
TYPE board = RECORD length: INTEGER; row: ARRAY [1..n] OF INTEGER END;
     pool = RECORD guard: SPINLOCK; count: INTEGER; jobs: CHANNEL OF board END;
     tally = RECORD value: INTEGER; guard: SPINLOCK END;
VAR pools: ARRAY [1..2] OF pool; found: ^tally; start: board; w: INTEGER;

PROCEDURE Put(VAR p: pool; b: board);
BEGIN LOCK(p.guard); p.count := p.count + 1; UNLOCK(p.guard); p.jobs := b END;

PROCEDURE Get(VAR p: pool; VAR b: board);
VAR left, k: INTEGER;
BEGIN
  WITH p DO
  BEGIN
    LOCK(guard); count := count - 1; left := count; UNLOCK(guard);
    IF left = -workers THEN BEGIN b.length := -1; FOR k := 2 TO workers DO jobs := b END
    ELSE b := jobs
  END
END;

PROCEDURE Worker;
VAR b: board; r, k: INTEGER; safe: BOOLEAN;
BEGIN
  Get(pools[2], b);
  WHILE b.length >= 0 DO
  BEGIN
    b.length := b.length + 1;
    FOR r := 1 TO n DO
    BEGIN
      safe := TRUE; b.row[b.length] := r;
      FOR k := 1 TO b.length - 1 DO
        IF (b.row[k] = r) OR (ABS(b.row[k] - r) = b.length - k) THEN safe := FALSE;
      IF safe AND (b.length = n) THEN
        WITH found^ DO BEGIN LOCK(guard); value := value + 1; UNLOCK(found^.guard) END
      ELSE IF safe THEN Put(pools[2], b)
    END;
    Get(pools[2], b)
  END
END;

BEGIN
  NEW(found);
  Put(pools[2], start);
  FORALL w := 1 TO workers DO Worker;
  WRITELN(found^.value, ' ', pools[1].count)
END.
