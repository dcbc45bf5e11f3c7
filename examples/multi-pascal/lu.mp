(* LU decomposition with partial pivoting. Column j belongs to processor (j - 1) MOD p. *)
PROGRAM LU;
ARCHITECTURE FULLCONNECT(p);
CONST n = 32; p = 4; last = p - 1; most = (n + last) DIV p;
TYPE column = ARRAY [1..n] OF REAL;
     step = RECORD pivot: INTEGER; factors: column END;
     determinant = RECORD sign: INTEGER; logarithm: REAL END;
VAR news: ARRAY [0..last, 0..last] OF CHANNEL OF step;   (* [reader, writer] *)
    parts: ARRAY [0..last] OF determinant;
    whole: determinant;
    i: INTEGER;

FUNCTION Key(i: INTEGER): INTEGER;
BEGIN Key := (i * i * 31 + i * 7919) MOD 10007 END;

PROCEDURE Owner(me: INTEGER; VAR answer: determinant);
VAR a: ARRAY [1..most] OF column;
    s: step; part: determinant;
    count, next, i, j, k: INTEGER;

  PROCEDURE Swap(VAR x, y: REAL);
  VAR t: REAL;
  BEGIN t := x; x := y; y := t END;

  (* Finds the pivot of stage k in its column c, and tells the other processors. *)
  PROCEDURE Lead(VAR c: column);
  VAR i: INTEGER;
  BEGIN
    s.pivot := k;
    FOR i := k + 1 TO n DO
      IF ABS(c[i]) > ABS(c[s.pivot]) THEN s.pivot := i;
    Swap(c[k], c[s.pivot]);
    IF (s.pivot <> k) XOR (c[k] < 0) THEN part.sign := -part.sign;
    part.logarithm := part.logarithm + LN(ABS(c[k]));
    FOR i := k + 1 TO n DO s.factors[i] := c[i] / c[k];
    FOR i := 0 TO last DO
      IF i <> me THEN news[i, me] := s
  END;

BEGIN
  count := (n - me + last) DIV p;
  FOR j := 1 TO count DO
    FOR i := 1 TO n DO a[j, i] := Key(SQR((i - 1) * n + (j - 1) * p + me + 1) MOD 100003) / 10007 - 0.5;
  part.sign := 1; part.logarithm := 0; next := 1;
  FOR k := 1 TO n DO
  BEGIN
    IF (k - 1) MOD p = me THEN BEGIN Lead(a[next]); next := next + 1 END
    ELSE s := news[me, (k - 1) MOD p];
    FOR j := next TO count DO
    BEGIN
      Swap(a[j, k], a[j, s.pivot]);
      FOR i := k + 1 TO n DO a[j, i] := a[j, i] - s.factors[i] * a[j, k]
    END
  END;
  answer := part
END;

BEGIN
  FORALL i := 0 TO last DO (@i PORT news[i]) Owner(i, parts[i]);
  whole.sign := 1; whole.logarithm := 0;
  FOR i := 0 TO last DO
  BEGIN
    whole.sign := whole.sign * parts[i].sign;
    whole.logarithm := whole.logarithm + parts[i].logarithm
  END;
  WRITELN('sign ', whole.sign, ', logdet ', whole.logarithm:1:6)
END.
