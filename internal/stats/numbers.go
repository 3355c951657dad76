package stats

import (
	"math"
	"math/big"
	"strconv"

	"penstock/internal/tabular"
)

// numberEdges gives round numbers, evenly spaced, from one that is at most low to one that is above high.
func numberEdges(column tabular.Column, lowText, highText string) []string {
	low, lowOK := new(big.Rat).SetString(lowText)
	high, highOK := new(big.Rat).SetString(highText)
	if !lowOK || !highOK {
		return nil
	}
	finest := finestPower(column, low, high)
	for power := finest; ; power++ {
		for _, multiple := range []int64{10, 20, 25, 50} {
			step := new(big.Rat).Mul(big.NewRat(multiple, 10), tenTo(power))
			first, last := floor(low, step), floor(high, step)
			bins := last.Sub(last, first).Add(last, big.NewInt(1))
			if bins.Cmp(big.NewInt(maxBins)) > 0 || multiple == 25 && power == finest {
				continue
			}
			edges := make([]string, bins.Int64()+1)
			edge := new(big.Rat).Mul(new(big.Rat).SetInt(first), step)
			for i := range edges {
				edges[i] = spell(column, edge)
				edge.Add(edge, step)
			}
			return edges
		}
	}
}

// finestPower is the power of ten of the narrowest bin whose edges the column's type can tell apart.
func finestPower(column tabular.Column, low, high *big.Rat) int {
	if scale, exact := column.Scale(); exact {
		decimals, _ := strconv.Atoi(scale)
		return -decimals
	}
	digits, least := 15, -307
	if column.Type == "FLOAT" {
		digits, least = 6, -37
	}
	from, _ := low.Float64()
	to, _ := high.Float64()
	size := max(math.Abs(from), math.Abs(to))
	if size == 0 {
		return 0
	}
	if from == to {
		digits = 2 // a constant needs no sliver of a bin
	}
	return max(int(math.Floor(math.Log10(size)))+1-digits, least)
}

func tenTo(power int) *big.Rat {
	number, _ := new(big.Rat).SetString("1e" + strconv.Itoa(power))
	return number
}

// floor is the number of whole steps below a number.
func floor(number, step *big.Rat) *big.Int {
	steps := new(big.Rat).Quo(number, step)
	return new(big.Int).Div(steps.Num(), steps.Denom())
}

func spell(column tabular.Column, edge *big.Rat) string {
	if column.IsFloat() {
		return new(big.Float).SetPrec(128).SetRat(edge).Text('g', 21) // with an exponent if it is far from 1
	}
	decimals, _ := edge.FloatPrec()
	return edge.FloatString(decimals)
}
