package demo

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"time"
)

// dice draws only whole numbers, since floating point could give other data on another processor.
type dice struct{ *rand.Rand }

func (d dice) oneIn(n int) bool { return d.IntN(n) == 0 }

func (d dice) weighted(weights ...int) int {
	n := d.IntN(sum(weights))
	return slices.IndexFunc(weights, func(weight int) bool {
		n -= weight
		return n < 0
	})
}

func pick[T any](d dice, from ...T) T { return from[d.IntN(len(from))] }

func sum(numbers []int) (total int) {
	for _, n := range numbers {
		total += n
	}
	return total
}

// ledger writes the orders and their lines, with the faults that the demo's pipes deal with.
type ledger struct {
	dice
	orders, lines bytes.Buffer
	order         int
}

func generate() []file {
	l := &ledger{dice: dice{rand.New(rand.NewPCG(2024, 2025))}, order: 100000}
	customers := customersFile(l.dice)
	l.orders.WriteString("order_id,ordered_on,customer_id,channel,status\n")
	l.lines.WriteString("order_id,line,sku,quantity,discount_pct\n")
	for today := range day(days) {
		demand := today.demand()
		for range sum(demand) * today.trade() * (88 + l.IntN(25)) / 160_000 {
			l.addOrder(today)
			l.addLines(today, demand)
		}
	}
	return []file{productsFile(), customers, {"data/orders.csv", l.orders.Bytes()}, {"data/order_lines.csv", l.lines.Bytes()}}
}

func (l *ledger) addOrder(today day) {
	l.order++
	customer := l.buyer(int(today))
	if l.oneIn(400) {
		customer = 9000 + l.IntN(40) // not in the list of customers
	}
	channel := []string{"web", "app", "phone"}[l.weighted(60, 15+30*int(today)/days, 12)]
	status := []string{"paid", "refunded", "cancelled"}[l.weighted(94, 4, 2)]
	l.add(&l.orders, fmt.Sprintf("%d,%s,%d,%s,%s\n", l.order, today.date().Format(time.DateOnly), customer, l.mistyped(channel), l.mistyped(status)))
}

func (l *ledger) addLines(today day, demand []int) {
	var skus []string
	for range 1 + l.weighted(22, 27, 23, 15, 8, 5) {
		c := categories[l.weighted(demand...)]
		sku := c.sku(min(l.IntN(len(c.products)), l.IntN(len(c.products)+3)))
		if slices.Contains(skus, sku) {
			continue
		}
		skus = append(skus, sku)
		quantity := strconv.Itoa([]int{1, 2, 3, 4, 6, 12}[l.weighted(52, 24, 10, 7, 5, 2)])
		if l.oneIn(700) {
			quantity = pick(l.dice, "two", "3x", "1 box", "2-3", "1O", "a dozen")
		}
		if l.oneIn(80) {
			sku += " "
		}
		l.add(&l.lines, fmt.Sprintf("%d,%d,%s,%s,%d\n", l.order, len(skus), sku, quantity, pick(l.dice, today.discounts(c)...)))
	}
}

// add writes a row, and now and then writes it twice.
func (l *ledger) add(out *bytes.Buffer, row string) {
	out.WriteString(row)
	if l.oneIn(250) {
		out.WriteString(row)
	}
}

func (l *ledger) mistyped(word string) string {
	if !l.oneIn(14) {
		return word
	}
	return pick(l.dice, strings.ToUpper(word), strings.ToUpper(word[:1])+word[1:], " "+word, word+" ")
}
