lw_worker(mailbox)
