# Money.
T3:
  acts: [refund, chargeback, reconcile payments]
  subjects:
    - (payment|pay client|payout|billing|settlement|ledger|payroll|escrow|proration|dunning|pci|3ds|3d secure|direct debit|sepa|iban|paywall|merchant account)
    - (wxpay|psp|square payments|gocardless|stripe|paypal|braintree|adyen|worldpay|paddle|klarna|razorpay|mollie|chargebee|lemon squeezy|revenuecat|plaid|alipay|wechat pay|apple pay|google pay|storekit)
    - (credit card|debit card|card number|card details|bank account|bank transfer|in app purchase|smart contract|setup intent|double charge|overcharge)
    - checkout (flow|session|process|logic|api|endpoint)
    - (account|wallet|user|credit) balance
    - (tax|price|fee|vat|discount|interest|commission) (calculation|rate|logic|rounding)
    - (money back|double bill|sales tax|(customers|users) (pay|are charged|get charged)|pricing logic|subscription (price|fee))
    - (merchant id|acquirer|card (expiry|token|scheme)|cvv|cvc|dispute evidence|(buy|purchase|top up) credits|top up|x402|metered usage|reconciliation|gift card balance|store credit|exchange rate|invoice (total|amount|numbering|rounding))
    - ((before|after) tax|failed (charge|renewal)|auto renew|recurring charge|trial (conversion|expiry)|amount (due|charged|owed)|currency conversion|late fee|credit note)
    - (commission|payee|revenue share|transaction fee|platform fee)
  pairs:
    - verbs: [charge, bill, debit, credit, pay, reimburse]
      objects: [customer, user, card, account, vendor, twice, fee, subscriber]
    - verbs:
        - (cancel|renew|upgrade|downgrade|implement|add|create|change|process|capture|void|transfer|withdraw|deduct)
        - calculate
      objects: [subscription, invoice, charge, funds, money, credits, fee, wallet, checkout, withdrawal]
    - verbs: [raise, increase, lower, change, update, double]
      objects: [(plan|subscription|monthly|annual|product) price]
    - verbs: [bump, move, switch, raise, upgrade, downgrade]
      objects: [(basic|pro|free|paid|premium|enterprise|legacy) plan]
    - verbs: [pay]
      objects: [seller, merchant, creator, supplier, driver, affiliate]
T2:
  subjects:
    - (resubscribe|seat|renewal|pay|checkout|subscription|invoice|wallet|coupon|charge|currency|tax|vat|quota|shopping cart)
    - (bill|money|unpaid|trial period|free trial)
  hints:
    - (discount|cart)
    - purchase
falseFriends:
  - (git|actions|sparse) checkout
  - pay (attention|off)
  - (checkout (action|the branch|branch|main)|zebra stripe|in charge|free of charge|battery charge|(event|rss|feed|graphql) subscription)
