package view

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"regexp"
	"strconv"
	"strings"

	"penstock/internal/quote"
	"penstock/internal/tabular"
)

const aNumber = "a number such as 1234.5"

var (
	// numeral bounds the exponent, since the number is written out in full.
	numeral = regexp.MustCompile(`^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d{1,3})?$`)
	// shortNumeral is exact as a bare literal. The engine rounds a longer one on its way to some types.
	shortNumeral = regexp.MustCompile(`^-?[\d.]{1,15}$`)

	wholeBits = map[string]uint{"TINYINT": 8, "SMALLINT": 16, "INTEGER": 32, "BIGINT": 64, "HUGEINT": 128}
)

// beyond ranks a value that is further from zero than any other: infinity at level 1, and NaN at level 2.
func beyond(level int64) *big.Rat {
	return new(big.Rat).SetInt(new(big.Int).Lsh(big.NewInt(level), 2048))
}

func power(exponent int) *big.Int {
	return new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(exponent)), nil)
}

// rangeOf gives an exact type's decimals, and its bounds in units of the last one. BIGNUM has no bounds.
func rangeOf(c tabular.Column) (scale int, least, most *big.Int) {
	one, width := big.NewInt(1), 0
	if _, err := fmt.Sscanf(c.Type, "DECIMAL(%d,%d)", &width, &scale); err == nil {
		most = new(big.Int).Sub(power(width), one)
		return scale, new(big.Int).Neg(most), most
	}
	signed, unsigned := strings.CutPrefix(c.Type, "U")
	bits, bounded := wholeBits[signed]
	if !bounded {
		return 0, nil, nil
	} else if unsigned {
		return 0, new(big.Int), new(big.Int).Sub(new(big.Int).Lsh(one, bits), one)
	}
	half := new(big.Int).Lsh(one, bits-1)
	return 0, new(big.Int).Neg(half), new(big.Int).Sub(half, one)
}

func readExact(c tabular.Column, text string) (operand, string) {
	if !numeral.MatchString(text) {
		return operand{}, aNumber
	}
	number, _ := new(big.Rat).SetString(text)
	scale, least, most := rangeOf(c)
	units, rest := new(big.Int).DivMod(new(big.Int).Mul(number.Num(), power(scale)), number.Denom(), new(big.Int))
	lies := at
	switch {
	case least != nil && units.Cmp(least) < 0:
		units, lies = least, justBelow
	case most != nil && units.Cmp(most) > 0:
		units, lies = most, justAbove
	case rest.Sign() != 0:
		lies = justAbove
	}
	held := new(big.Rat).SetFrac(units, power(scale))
	decimals, _ := held.FloatPrec()
	o := typed(c, numberLiteral(c, held.FloatString(decimals)), number)
	o.lies = lies
	return o, ""
}

func readFloat(c tabular.Column, text string) (operand, string) {
	bits := 64
	if c.Type == "FLOAT" {
		bits = 32
	}
	if text = strings.ToLower(text); text == "nan" || text == "-nan" {
		return typed(c, "'nan'", beyond(2)), ""
	}
	number, err := strconv.ParseFloat(text, bits)
	switch {
	case errors.Is(err, strconv.ErrRange):
		return operand{}, "a number within the range of " + c.Type
	case math.IsInf(number, 1):
		return typed(c, "'inf'", beyond(1)), ""
	case math.IsInf(number, -1):
		return typed(c, "'-inf'", beyond(-1)), ""
	case !numeral.MatchString(text):
		return operand{}, aNumber
	}
	if text = strconv.FormatFloat(number, 'f', -1, bits); !shortNumeral.MatchString(text) {
		text = strconv.FormatFloat(number, 'g', -1, bits)
	}
	return typed(c, numberLiteral(c, text), new(big.Rat).SetFloat64(number)), ""
}

// numberLiteral puts a number in quotes where it has to be read as the column's type, and as no other first.
func numberLiteral(c tabular.Column, number string) string {
	if shortNumeral.MatchString(number) && c.Type != "FLOAT" && c.Type != "UHUGEINT" && c.Type != "BIGNUM" {
		return number
	}
	return quote.Text(number)
}
