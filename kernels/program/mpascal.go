package program

import "github.com/gongbench/gong/languages/mpascal"

var multiPascalLanguage = language{
	extensions: []string{".mp", ".pas"},
	compile:    mpascal.Subject,
	sample: `PROGRAM Sample;
VAR a: ARRAY [0..99] OF INTEGER; i, k, sum: INTEGER; x: REAL;
FUNCTION Next(v: INTEGER): INTEGER;
BEGIN Next := (31 * v + 7) MOD 1009 END;
BEGIN
  FOR k := 1 TO 20 DO
    FOR i := 1 TO 99 DO
    BEGIN
      a[i] := Next(a[i - 1] + k);
      IF a[i] > a[i - 1] THEN sum := sum + a[i] ELSE x := x / 2 + i
    END
END.`,
}
