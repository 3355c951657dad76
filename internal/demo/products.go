package demo

import (
	"bytes"
	"fmt"
	"strings"
)

type product struct {
	name string
	// cost and price are in cents.
	cost, price int
}

type category struct {
	name string
	// demand is its weight in each month, and growth the percentage by which that rises over the two years.
	demand   [12]int
	growth   int
	products []product
}

// In each category the best sellers come first.
var categories = []category{
	{"Garden", [12]int{20, 30, 85, 160, 215, 205, 170, 115, 65, 35, 20, 20}, 25, []product{
		{"Herb seed kit", 480, 1290}, {"Watering can", 1010, 2250}, {"Pruning shears", 1340, 2990}, {"Clay planter", 760, 1850},
		{"Solar lantern", 1490, 3200}, {"Garden hose", 2380, 4490}, {"Deck chair", 4350, 7900}, {"Charcoal grill", 10900, 15900},
	}},
	{"Outdoor", [12]int{30, 30, 45, 70, 115, 195, 245, 200, 90, 50, 40, 55}, 70, []product{
		{"Steel bottle", 820, 2190}, {"Head torch", 1310, 2950}, {"Picnic blanket", 1560, 3490}, {"Daypack", 2900, 5900},
		{"Hammock", 2650, 5490}, {"Camping stove", 3720, 6400}, {"Sleeping bag", 5800, 9900}, {"Trail tent", 13600, 18900},
	}},
	{"Kitchen", [12]int{115, 100, 100, 100, 95, 90, 85, 90, 105, 115, 150, 190}, 30, []product{
		{"Stoneware mug", 390, 1250}, {"Linen tea towels", 610, 1690}, {"Oak cutting board", 1480, 3490}, {"Coffee press", 1520, 3290},
		{"Pepper mill", 1130, 2750}, {"Cast iron pan", 2760, 5490}, {"Bread knife", 2240, 4900}, {"Enamel casserole", 6900, 11900},
	}},
	{"Home", [12]int{120, 95, 80, 65, 55, 45, 45, 60, 100, 140, 185, 225}, 35, []product{
		{"Beeswax candle", 340, 1190}, {"Cushion cover", 790, 2290}, {"String lights", 880, 2190}, {"Glass vase", 1070, 2790},
		{"Door mat", 1260, 2690}, {"Wool throw", 3650, 7900}, {"Wall clock", 2190, 4490}, {"Reading lamp", 4420, 8500},
	}},
	{"Toys", [12]int{40, 35, 40, 45, 40, 45, 50, 45, 50, 85, 225, 390}, 20, []product{
		{"Jigsaw puzzle", 840, 1890}, {"Wooden blocks", 1490, 2990}, {"Plush fox", 980, 2450}, {"Board game", 2310, 3990},
		{"Paint set", 720, 1750}, {"Box kite", 1150, 2490}, {"Train set", 4180, 6900}, {"Balance bike", 7400, 10900},
	}},
	{"Stationery", [12]int{105, 60, 55, 50, 45, 35, 60, 175, 140, 65, 65, 85}, -10, []product{
		{"Dotted notebook", 310, 1090}, {"Pencil set", 260, 850}, {"Weekly planner", 590, 1790}, {"Greeting cards", 240, 890},
		{"Sketch pad", 470, 1290}, {"Desk organiser", 1180, 2690}, {"Fountain pen", 1690, 3900}, {"Canvas satchel", 3100, 6400},
	}},
}

func (c category) sku(index int) string {
	return fmt.Sprintf("%s-%d", strings.ToUpper(c.name[:3]), 101+index)
}

// productsFile is written as a spreadsheet on the Continent saves it.
func productsFile() file {
	out := bytes.NewBufferString("sku;product;category;cost;price\n")
	for _, c := range categories {
		for i, p := range c.products {
			fmt.Fprintf(out, "%s;%s;%s;%d,%02d;%d,%02d\n", c.sku(i), p.name, c.name, p.cost/100, p.cost%100, p.price/100, p.price%100)
		}
	}
	return file{"data/products.csv", out.Bytes()}
}
