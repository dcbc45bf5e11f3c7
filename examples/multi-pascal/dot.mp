(* A dot product on shared memory: each process sums its block, and adds that to the total under a lock. *)
PROGRAM Dot;
ARCHITECTURE SHARED(p);
CONST n = 10000; p = 8;
VAR x, y: ARRAY [1..n] OF REAL;
    total: REAL;
    guard: SPINLOCK;
    k: INTEGER;

PROCEDURE Block(first, last: INTEGER);
VAR i: INTEGER; sum: REAL;
BEGIN
  FOR i := first TO last DO
  BEGIN
    x[i] := 1 / i;
    y[i] := i MOD 7 - 3
  END;
  sum := 0;
  FOR i := first TO last DO sum := sum + x[i] * y[i];
  LOCK(guard);
  total := total + sum;
  UNLOCK(guard)
END;

BEGIN
  total := 0;
  FORALL k := 1 TO p DO Block((k - 1) * n DIV p + 1, k * n DIV p);
  WRITELN('value ', total:1:6)
END.
