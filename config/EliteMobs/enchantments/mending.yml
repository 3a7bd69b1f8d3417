# A file here changes one enchantment. Those without a file keep their default caps.
isEnabled: true
maxEnchantmentLevel: 1
