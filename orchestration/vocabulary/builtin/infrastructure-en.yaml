# Clusters, clouds and networks.
T3:
  acts:
    - (provision|deprovision|reprovision|reimage|autoscale|cordon|terraform (apply|destroy)|kubectl (apply|delete)|helm (upgrade|install|uninstall))
  subjects:
    - (cluster|infrastructure|infra|data center|datacenter|multi region|availability zone|high availability|control plane|service mesh|bare metal)
    - (kubernetes|k8s|k3s|kubectl|kubelet|kubeadm|eks|gke|aks|openshift|talos|rancher|nomad|etcd|zookeeper|consul)
    - (statefulset|daemonset|helm|netpol|helmrelease|node pool|node group|nodegroup|persistent volume|pvc|storage class|storageclass|network policy|crd|ingress|egress|hpa)
    - (terraform|terragrunt|opentofu|pulumi|cloudformation|cdk|bicep|ansible|crossplane|tfstate)
    - (multus|cni|csi|kube proxy|kube system|containerd|gatekeeper|kyverno|kured|openebs|volsync|istio|linkerd|envoy|cilium|calico|metallb|traefik|haproxy|coredns|cert manager|external dns|karpenter|ceph|rook|longhorn|zfs|velero)
    - (load balancer|alb|elb|nlb|vpc|subnet|nat gateway|security group|firewall|iptables|waf|vpn|wireguard|bgp|bastion|route table|transit gateway|tgw|vlan|cidr|modsecurity|httproute|cloudflare tunnel|port forwarding|ebs|efs|iops|guardduty|cloudtrail)
    - (dns|route53|route 53|nameserver|cname|mx record|cloudfront|api gateway|ec2|ecs|fargate|auto scaling|autoscaler|bucket policy|elasticache)
    - (helmrepository|ocirepository|flux instance|kube apiserver|controlplane|sysctl|arp|mtu|dhcp|ntp|nftables|selinux|grub|raid|lvm|launch template|nacl|vpc peering|privatelink|modsec|node (selector|affinity|taint)|toleration|pod disruption budget|replica count|resource quota|admission (controller|webhook))
    - (name server|domain (transfer|registrar|renewal)|(txt|aaaa|spf|dkim|dmarc) record|dmarc|dkim|static ip|elastic ip|node size|disk size|nginx (rule|config|conf))
    - (pxe|ipmi|bmc)
    - clus ter
  pairs:
    - verbs:
        - (upgrade|resize|replace|add|remove|delete|destroy|terminate|scale|move|switch|increase|reduce|tear down)
        - (spin up|create|rebuild)
      objects:
        - (worker node|master node|s3 bucket|virtual machine|droplet|aws account|ami|namespace|nfs|minio|s3 storage)
        - object storage
        - instance (type|size|count)
    - verbs: [change, update, switch, move, configure, set up, replace, reload, point, transfer, modify]
      objects:
        - (nginx|reverse proxy|cdn|custom domain|domain name|the domain|caddy|cloudflare|hostname|cloud run)
        - (app engine|heroku|railway|vercel|fly io)
    - verbs: [open, expose, allow, close, block]
      objects: [to the internet, to the world, inbound, ssh, ip range, ip address]
    - verbs: [public, publicly]
      objects: [bucket]
    - verbs: [make]
      objects: [bucket, (repo|repository) public]
    - verbs: [open, expose, unblock, forward]
      objects: [port]
    - verbs: [upgrade, patch, resize, shrink, grow, expand, replace, swap, wipe, reformat, rebuild, reinstall]
      objects: [(the|our|all) (servers|hosts), disk, root volume, (ubuntu|debian|centos|rhel) server]
    - verbs: [move, switch, copy, delete, remove, purge, empty, archive]
      objects: [(to|from|in) (s3|gcs|r2|blob storage|glacier|cold storage), to https]
    - verbs: [close, block, firewall]
      objects: [port]
    - verbs: [swap, replace, switch, change, rewrite]
      objects: [(storage|persistence|data access|transport) (layer|backend)]
T2:
  subjects:
    - (gateway|namespace|hostname|kustomize|kustomization|flux|pod|nginx|reverse proxy|cdn|cloudflare|aws|gcp|azure|s3|lambda|serverless|cloudwatch|minio|nfs|proxmox|tailscale|ipv6)
    - (certs|alertmanager|operator|sidecar container)
  hints: [docker, dockerfile, docker compose, proxy]
falseFriends:
  - (terraform (docs|fmt)|pre commit terraform)
  - (marker|map|point|keyword|topic|grapheme|star|k means|instrument) cluster
  - cluster (analysis|markers|icon)
  - (test|testing|logging|i18n) (infrastructure|infra)
  - (pod (install|file|spec)|angular cdk|dns prefetch|flex container|container (query|width))
