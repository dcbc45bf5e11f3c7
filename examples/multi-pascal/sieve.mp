(* The primes up to n, by a pipeline that grows a filter for each prime up to the root of n. *)
PROGRAM Sieve;
ARCHITECTURE RING(p);
CONST n = 1000; p = 16; stages = 500; stop = 0;
VAR pipe: ARRAY [1..stages] OF CHANNEL OF INTEGER;
    count, sum, k: INTEGER;

PROCEDURE Filter(stage, before, sumBefore: INTEGER; VAR count, sum: INTEGER);
VAR prime, candidate: INTEGER;
BEGIN
  prime := pipe[stage];
  IF (prime <> stop) AND (prime * prime <= n) THEN
  BEGIN
    FORK (@ (stage + 1) MOD p PORT pipe[stage + 1]) Filter(stage + 1, before + 1, sumBefore + prime, count, sum);
    REPEAT
      candidate := pipe[stage];
      IF (candidate = stop) OR (candidate MOD prime <> 0) THEN pipe[stage + 1] := candidate
    UNTIL candidate = stop
  END
  ELSE
  BEGIN
    (* Whatever gets this far is a prime. *)
    WHILE prime <> stop DO
    BEGIN
      before := before + 1;
      sumBefore := sumBefore + prime;
      prime := pipe[stage]
    END;
    count := before;
    sum := sumBefore
  END
END;

BEGIN
  FORK (@ 1 MOD p PORT pipe[1]) Filter(1, 0, 0, count, sum);
  FOR k := 2 TO n DO pipe[1] := k;
  pipe[1] := stop;
  JOIN;
  WRITELN('count ', count, ', sum ', sum)
END.
