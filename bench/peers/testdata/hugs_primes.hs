-- The twin of hugs_primes.kap. Int and rem are Hugs's fastest type of integer and remainder.
onat :: [Int]
onat = 3 : map (+ 2) onat

sieve :: [Int] -> [Int]
sieve (n : rest) = n : sieve [s | s <- rest, s `rem` n /= 0]

main :: IO ()
main = mapM_ print (take 1500 (2 : sieve onat))
