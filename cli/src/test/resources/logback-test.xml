<!-- Logback is here for BankService. It would otherwise print the debug log of every test library. -->
<configuration>
  <root level="WARN"/>
</configuration>
