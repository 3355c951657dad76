package chart

import (
	"fmt"
	"math/big"
)

// rational reads a finite number that the engine, or spell, has written.
func rational(text string) *big.Rat {
	number, _ := new(big.Rat).SetString(text)
	return number
}

// spell gives every digit of an exact number whose digits end. Any other gets those of the nearest DOUBLE.
func spell(number *big.Rat, exact bool) string {
	if decimals, ends := number.FloatPrec(); exact && ends {
		return number.FloatString(decimals)
	}
	nearest, _ := number.Float64()
	return fmt.Sprint(nearest)
}
