(* Multiple aggregate: each processor has n keys, and all end with the n sums, by a butterfly. *)
PROGRAM Aggregate;
ARCHITECTURE HYPERCUBE(d);
CONST n = 16; d = 4; last = 1 SHL d - 1;
TYPE vector = ARRAY [1..n] OF INTEGER;
VAR edge: ARRAY [0..last, 1..d] OF CHANNEL OF vector;
    checksums: ARRAY [0..last] OF INTEGER;
    i, agreeing: INTEGER;

FUNCTION Key(i: INTEGER): INTEGER;
BEGIN Key := (i * i * 31 + i * 7919) MOD 10007 END;

PROCEDURE Node(me: INTEGER; VAR answer: INTEGER);
VAR mine, theirs: vector; j, k, checksum: INTEGER;
BEGIN
  FOR j := 1 TO n DO mine[j] := Key(me * n + j);
  FOR k := 1 TO d DO
  BEGIN
    edge[me XOR (1 SHL (k - 1)), k] := mine;
    theirs := edge[me, k];
    FOR j := 1 TO n DO mine[j] := mine[j] + theirs[j]
  END;
  checksum := 0;
  FOR j := 1 TO n DO checksum := checksum + j * mine[j];
  answer := checksum
END;

BEGIN
  FORALL i := 0 TO last DO (@i PORT edge[i]) Node(i, checksums[i]);
  agreeing := 0;
  FOR i := 0 TO last DO agreeing := agreeing + ORD(checksums[i] = checksums[0]);
  WRITELN('checksum ', checksums[0], ' on ', agreeing, ' processors')
END.
