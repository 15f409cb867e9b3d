tests:
  - name: closes the very account that was chosen
    tools:
      close.accounts:
        result: [{ id: 9007199254740992, name: Current }, { id: 9007199254740993, name: Savings }]
      close.closing: { result: { receipt: 9007199254740995 } }
    turns:
      - user: close an account
      - user: savings
        reply: Close 9007199254740993?
      - user: 'yes'
        inputParams: { branch: 9007199254740997 }
        calls:
          - name: close.closing
            http: POST /accounts/9007199254740993/close
            body: { account: 9007199254740993, branch: 9007199254740997, ledger: 18446744073709551615 }
        reply: Closed, with receipt 9007199254740995.
