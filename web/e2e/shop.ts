export const orders = `id,customer,status,amount
1,10,paid,30
2,20,open,5
3,10,paid,12
4,30,paid,8
`;

export const customers = `customer,name,region
10,Mill,North
20,Dam,South
30,Weir,South
`;

export const shop = { "data/orders.csv": orders, "data/customers.csv": customers };

export const sales = `# What was paid for.
nodes:
  - paid:
      from: orders
      filter: status = 'paid' # not refunds

  - totals:
      sql: SELECT customer, sum(amount) AS total FROM paid GROUP BY ALL ORDER BY ALL
  - file:
      export: {file: out/totals.csv}
`;

export const paidRows = ["id,customer,status,amount", "1,10,paid,30", "3,10,paid,12", "4,30,paid,8"];
export const totalRows = ["customer,total", "10,42", "30,8"];

export const template = `inputs: [rows]
params:
  - {name: floor, type: int, default: 0}
nodes:
  - large:
      filter: amount >= {{ floor }}
  - slim:
      select: [id, amount]
`;

/** It takes far longer than any test, and little memory. */
export const endless = "SELECT count(*) AS n FROM range(1000000000000) WHERE hash(range) = 1";

export const staged = `name: shop
variables:
  floor: {type: int, default: 10}
environments:
  dev: {}
  prod: {variables: {floor: 20}}
`;

export const component = `inputs: [rows]
nodes:
  - typed:
      sql: SELECT id, status::INT AS code FROM rows
  - known:
      filter: code > 0
  - slim:
      select: [id]
`;
