import{d as e,i as t,n,o as r,r as i}from"./createLucideIcon-CJq0ceOv.js";import{a,i as o,n as s,o as c,r as l,t as u}from"./storage-Co6xXP0s.js";import{n as d}from"./text-CONsr0qq.js";var f=i(),p=e(r(),1);function m(e){let t=/^[\w-]+\.([\w-]+)\.[\w-]+$/.exec(e)?.[1];if(!t)return null;try{let n=Uint8Array.from(atob(t.replace(/-/g,`+`).replace(/_/g,`/`)),e=>e.charCodeAt(0)),{sub:r}=JSON.parse(new TextDecoder().decode(n));return typeof r==`string`&&r!==``?{id:r,token:e}:null}catch{return null}}function h(e){let t=l(`token`);return t&&s(`token.${e}`,t),u(`token.${e}`)}function g(e){let[t,n]=p.useState(()=>h(e)),[r,i]=p.useState(null);p.useEffect(()=>{let t=()=>n(h(e));return addEventListener(`hashchange`,t),()=>removeEventListener(`hashchange`,t)},[e]);let a=t?m(t):null;return{buyer:a,refused:t!==null&&(a===null||t===r),onRefused:p.useCallback(()=>i(t),[t])}}var _={"page.title":`Flash sale`,"page.loading":`Loading the sale…`,"page.notFound":`This sale was not found`,"page.notFoundHelp":`It may not be published yet. Check the link, or ask the shop.`,"page.failed":`The sale could not be loaded`,"page.failedHelp":`Check your connection.`,"page.retrying":`This page keeps trying by itself.`,"page.stale":`The connection is down, so the stock shown may be out of date. Reconnecting…`,"page.retry":`Try again`,"page.buyer":`Signed in as {{id}}`,"page.dark":`Dark theme`,"page.invitedOnly":`By invitation`,"page.signedOut":`To take part, sign in at the shop and follow its link to this sale.`,"phase.draft":`Draft preview`,"phase.upcoming":`Coming soon`,"phase.entering":`Draw open`,"phase.drawing":`Drawing now`,"phase.selling":`Sale is on`,"phase.paused":`Paused`,"phase.ended":`Ended`,"countdown.opens":`Opens in`,"countdown.draw":`Draw in`,"countdown.ends":`Ends in`,"countdown.days":`days`,"countdown.hours":`hours`,"countdown.minutes":`min`,"countdown.seconds":`sec`,"offers.title":`In this sale`,"offers.live":`Live stock`,"offers.none":`This sale has no vouchers yet.`,"offers.free":`Free`,"offers.worth":`Worth {{amount}}`,"offers.left":`{{left}} of {{stock}} left`,"offers.limit":`{{limit}} per person`,"valid.from":`Valid from {{time}}`,"valid.until":`Valid until {{time}}`,"step.buy":`Buy now`,"step.claim":`Claim for free`,"step.enterDraw":`Enter the draw`,"step.leaveDraw":`Leave the draw`,"step.joinList":`Join the waiting list`,"step.leaveList":`Give up my place`,"step.atLimit":`You have reached the limit`,"step.soldOut":`Sold out`,"step.draft":`Not published`,"step.upcoming":`Not open yet`,"step.drawing":`Drawing the winners…`,"step.paused":`Paused for now`,"step.ended":`The sale is over`,"action.working":`One moment…`,"action.crowded":`It is very busy. We keep trying for you, and nothing is done twice.`,"action.offline":`The connection dropped. We keep trying for you, and nothing is done twice.`,"queue.entered":`You are in the draw. The result will appear here.`,"queue.position":`You are number {{position}} in line. If a voucher comes free for you, it will appear here.`,"queue.positionAfterDraw":`The draw is over. You are number {{position}} in line. If a voucher comes free for you, it will appear here.`,"queue.closed":`Your place in line closed without a voucher.`,"mine.title":`Your vouchers`,"mine.failed":`Your vouchers could not be brought up to date.`,"mine.announceWin":`You got {{title}}.`,"order.PENDING":`Awaiting payment`,"order.CONFIRMED":`Ready to use`,"order.REDEEMED":`Used`,"order.CANCELLED":`Cancelled`,"order.EXPIRED":`Expired`,"order.from.DRAW":`You won the draw!`,"order.from.WAITING_LIST":`Your turn came: this one is yours.`,"order.id":`Order {{id}}`,"order.usedAt":`Used on {{time}}`,"order.expiredHelp":`It was not paid in time, so it went back on sale.`,"order.refundDue":`The shop owes you a refund for this order.`,"order.qr":`QR code of your voucher`,"order.showAtTill":`Show this at the till.`,"pay.timeLeft":`Time left to pay`,"pay.timeUp":`The time to pay is up.`,"pay.now":`Pay {{amount}}`,"pay.help":`Your code appears here once the payment arrives.`,"pay.atShop":`Pay {{amount}} at the shop, quoting the order number. Your code then appears here.`,"cancel.ask":`Cancel this order`,"cancel.keep":`Keep this order`,"cancel.warning":`The voucher goes back on sale, and someone else may take it.`,"cancel.confirm":`Yes, cancel it`,"draw.title":`How the draw is kept fair`,"draw.how":`Entering early gives no advantage. A secret seed, fixed when the sale was published, ranks all entries, lowest first. It is shown after the draw, so that anyone can check it against the commitment.`,"draw.commitment":`Commitment (SHA-256 of the seed)`,"draw.seed":`Seed`,"draw.seedHidden":`Secret until the draw is over.`,"draw.ranking":`Ranking`,"refusal.NOT_FOUND":`This is no longer available.`,"refusal.NOT_STARTED":`The sale has not opened yet.`,"refusal.ENDED":`Sorry, the sale is over.`,"refusal.PAUSED":`The shop has paused the sale. Try again when it goes on.`,"refusal.NOT_INVITED":`This sale is for invited buyers, and your account is not on the list.`,"refusal.LIMIT_REACHED":`You already have as many as one person may.`,"refusal.DRAW_ONLY":`This voucher goes by a draw. Enter the draw for a chance to get it.`,"refusal.SOLD_OUT":`Sorry, the last one has just gone.`,"refusal.IN_PROGRESS":`An earlier request of yours is still running. It is safe to try again.`,"refusal.BUSY":`It is too busy right now. It is safe to try again.`,"refusal.RATE_LIMITED":`That was too many requests. Wait a moment, then try again.`,"refusal.UNAVAILABLE":`The shop did not answer. It is safe to try again: nothing is done twice.`,"refusal.OFFLINE":`The shop could not be reached. Check your connection and try again: nothing is done twice.`,"refusal.INVALID_STATE":`That is no longer possible: things have changed in the meantime.`,"refusal.ALREADY_REDEEMED":`This voucher has already been used.`,"refusal.FORBIDDEN":`Your link does not allow this. Open the sale from the shop again.`,"refusal.UNAUTHENTICATED":`Your link has expired or is not valid. Open the sale from the shop again; your vouchers are safe.`,"refusal.INTERNAL":`Something went wrong. It is safe to try again.`},v=a({en:_,"zh-CN":{"page.title":`限时抢购`,"page.loading":`正在加载活动…`,"page.notFound":`找不到这个活动`,"page.notFoundHelp":`活动可能尚未发布。请检查链接，或联系商家。`,"page.failed":`活动加载失败`,"page.failedHelp":`请检查网络连接。`,"page.retrying":`页面会自动重试。`,"page.stale":`连接已断开，显示的库存可能不是最新的。正在重新连接…`,"page.retry":`重试`,"page.buyer":`当前用户：{{id}}`,"page.dark":`深色主题`,"page.invitedOnly":`仅限受邀用户`,"page.signedOut":`如需参与，请先登录商家，再通过商家提供的链接打开本页。`,"phase.draft":`草稿预览`,"phase.upcoming":`即将开始`,"phase.entering":`抽签报名中`,"phase.drawing":`正在抽签`,"phase.selling":`活动进行中`,"phase.paused":`已暂停`,"phase.ended":`已结束`,"countdown.opens":`距开始`,"countdown.draw":`距抽签`,"countdown.ends":`距结束`,"countdown.days":`天`,"countdown.hours":`时`,"countdown.minutes":`分`,"countdown.seconds":`秒`,"offers.title":`本场优惠券`,"offers.live":`实时库存`,"offers.none":`本活动暂无优惠券。`,"offers.free":`免费`,"offers.worth":`面值 {{amount}}`,"offers.left":`剩余 {{left}} / {{stock}}`,"offers.limit":`每人限 {{limit}} 张`,"valid.from":`生效时间：{{time}}`,"valid.until":`有效期至：{{time}}`,"step.buy":`立即抢购`,"step.claim":`免费领取`,"step.enterDraw":`参加抽签`,"step.leaveDraw":`退出抽签`,"step.joinList":`加入候补`,"step.leaveList":`退出候补`,"step.atLimit":`已达限购数量`,"step.soldOut":`已抢光`,"step.draft":`尚未发布`,"step.upcoming":`尚未开始`,"step.drawing":`正在抽签…`,"step.paused":`暂停中`,"step.ended":`活动已结束`,"action.working":`请稍候…`,"action.crowded":`当前人数较多，正在为您自动重试，不会重复提交。`,"action.offline":`网络连接中断，正在为您自动重试，不会重复提交。`,"queue.entered":`您已参加抽签，结果将显示在这里。`,"queue.position":`您目前排在候补第 {{position}} 位。轮到您时，优惠券会显示在这里。`,"queue.positionAfterDraw":`抽签已结束。您目前排在候补第 {{position}} 位。轮到您时，优惠券会显示在这里。`,"queue.closed":`候补已结束，您未获得优惠券。`,"mine.title":`我的优惠券`,"mine.failed":`暂时无法更新您的优惠券。`,"mine.announceWin":`您获得了{{title}}。`,"order.PENDING":`待支付`,"order.CONFIRMED":`可使用`,"order.REDEEMED":`已使用`,"order.CANCELLED":`已取消`,"order.EXPIRED":`已超时`,"order.from.DRAW":`恭喜您中签！`,"order.from.WAITING_LIST":`候补成功，这张券归您了！`,"order.id":`订单号 {{id}}`,"order.usedAt":`使用时间：{{time}}`,"order.expiredHelp":`未在限定时间内支付，优惠券已被释放。`,"order.refundDue":`商家将为此订单向您退款。`,"order.qr":`优惠券二维码`,"order.showAtTill":`请在收银台出示此券码。`,"pay.timeLeft":`剩余支付时间`,"pay.timeUp":`支付时间已到。`,"pay.now":`支付 {{amount}}`,"pay.help":`支付到账后，券码将显示在这里。`,"pay.atShop":`请凭订单号向商家支付 {{amount}}，到账后券码将显示在这里。`,"cancel.ask":`取消订单`,"cancel.keep":`保留订单`,"cancel.warning":`取消后优惠券将被释放，可能被他人抢走。`,"cancel.confirm":`确认取消`,"draw.title":`抽签如何保证公平`,"draw.how":`报名先后不影响结果。活动发布时即已确定一个保密的随机种子，所有报名按它算出的值从小到大排序。抽签后种子公开，任何人都可以用承诺值核对。`,"draw.commitment":`承诺值（种子的 SHA-256）`,"draw.seed":`随机种子`,"draw.seedHidden":`抽签结束后公开。`,"draw.ranking":`排序依据`,"refusal.NOT_FOUND":`该内容已不存在。`,"refusal.NOT_STARTED":`活动尚未开始。`,"refusal.ENDED":`很抱歉，活动已结束。`,"refusal.PAUSED":`商家已暂停活动，请在恢复后重试。`,"refusal.NOT_INVITED":`本活动仅限受邀用户，您的账号不在名单中。`,"refusal.LIMIT_REACHED":`您已达到每人限购数量。`,"refusal.DRAW_ONLY":`这张券通过抽签发放，请参加抽签。`,"refusal.SOLD_OUT":`很抱歉，刚刚被抢光了。`,"refusal.IN_PROGRESS":`您的上一个请求仍在处理中，可以放心重试。`,"refusal.BUSY":`当前人数过多，可以放心重试。`,"refusal.RATE_LIMITED":`请求过于频繁，请稍后重试。`,"refusal.UNAVAILABLE":`商家暂无响应。可以放心重试，不会重复提交。`,"refusal.OFFLINE":`无法连接商家。请检查网络后重试，不会重复提交。`,"refusal.INVALID_STATE":`状态已发生变化，无法进行此操作。`,"refusal.ALREADY_REDEEMED":`这张券已被使用。`,"refusal.FORBIDDEN":`当前链接无权进行此操作，请从商家重新进入。`,"refusal.UNAUTHENTICATED":`链接已过期或无效，请从商家重新进入。您的优惠券不受影响。`,"refusal.INTERNAL":`出了点问题，可以放心重试。`}});function y({amount:e}){return Number(e)===0}function b(){let{language:e}=c();return{money:t=>d(t,e),time(t){return new Date(t).toLocaleString(e,{year:`numeric`,month:`short`,day:`numeric`,hour:`numeric`,minute:`2-digit`,timeZoneName:`short`})}}}var x=15e3,S=class extends Error{code;retryAfterMs;constructor(e,t=0){super(e),this.code=e,this.retryAfterMs=t}};function C(e){return e instanceof S?e.code:`INTERNAL`}async function w(e,t,n){let r=await fetch(`/graphql`,{method:`POST`,headers:{"Content-Type":`application/json`,...n&&{Authorization:`Bearer ${n}`}},credentials:n?`omit`:`same-origin`,body:JSON.stringify({query:e.toString(),variables:t}),signal:AbortSignal.timeout(x)}).catch(()=>{throw new S(`OFFLINE`)}),i=await r.json().catch(()=>null);if(i?.data&&!i.errors?.length)return i.data;let a=r.status===429?`RATE_LIMITED`:i?.errors?`INTERNAL`:`UNAVAILABLE`,o=Number(r.headers.get(`Retry-After`))||0;throw new S(i?.errors?.[0]?.extensions?.code??a,o*1e3)}var T=null;function E(){return Date.now()+(T??0)}function ee(){let[e,t]=p.useState(E);return p.useEffect(()=>{let e,n=()=>{t(E()),e=setTimeout(n,1e3-E()%1e3)};return e=setTimeout(n),()=>clearTimeout(e)},[]),e}function te(e,t){let n=Math.max(0,Math.ceil((Date.parse(e)-t)/1e3));return{total:n,days:Math.floor(n/86400),hours:Math.floor(n/3600)%24,minutes:Math.floor(n/60)%60,seconds:n%60}}var D=class extends String{__apiType;value;__meta__;constructor(e,t){super(e),this.value=e,this.__meta__=t}toString(){return this.value}};new D(`
    fragment Stock on Voucher {
  id
  status
  stock
  remaining
  openQueue
  startsAt
  endsAt
  perBuyerLimit
  price {
    amount
    currency
  }
}
    `,{fragmentName:`Stock`}),new D(`
    fragment Offer on Voucher {
  ...Stock
  title
  description
  validFrom
  validUntil
  merchant {
    name
  }
  faceValue {
    amount
    currency
  }
}
    fragment Stock on Voucher {
  id
  status
  stock
  remaining
  openQueue
  startsAt
  endsAt
  perBuyerLimit
  price {
    amount
    currency
  }
}`,{fragmentName:`Offer`}),new D(`
    fragment SaleCampaign on Campaign {
  id
  name
  description
  status
  startsAt
  endsAt
  allocation
  drawAt
  drawCommitment
  drawSeed
  waitingList
  invitedOnly
  checkoutUrl
  vouchers {
    ...Offer
  }
}
    fragment Offer on Voucher {
  ...Stock
  title
  description
  validFrom
  validUntil
  merchant {
    name
  }
  faceValue {
    amount
    currency
  }
}
fragment Stock on Voucher {
  id
  status
  stock
  remaining
  openQueue
  startsAt
  endsAt
  perBuyerLimit
  price {
    amount
    currency
  }
}`,{fragmentName:`SaleCampaign`}),new D(`
    fragment MyOrder on Order {
  id
  version
  status
  source
  title
  code
  expiresAt
  redeemedAt
  validFrom
  validUntil
  cancellable
  refundDue
  price {
    amount
    currency
  }
  voucher {
    id
  }
}
    `,{fragmentName:`MyOrder`}),new D(`
    fragment MyEntry on Entry {
  status
  position
}
    `,{fragmentName:`MyEntry`}),new D(`
    fragment QueueResult on EntryPayload {
  entry {
    ...MyEntry
  }
  userErrors {
    code
  }
}
    fragment MyEntry on Entry {
  status
  position
}`,{fragmentName:`QueueResult`});var ne=new D(`
    query Sale($id: ID!) {
  serverTime
  campaign(id: $id) {
    ...SaleCampaign
  }
}
    fragment SaleCampaign on Campaign {
  id
  name
  description
  status
  startsAt
  endsAt
  allocation
  drawAt
  drawCommitment
  drawSeed
  waitingList
  invitedOnly
  checkoutUrl
  vouchers {
    ...Offer
  }
}
fragment Offer on Voucher {
  ...Stock
  title
  description
  validFrom
  validUntil
  merchant {
    name
  }
  faceValue {
    amount
    currency
  }
}
fragment Stock on Voucher {
  id
  status
  stock
  remaining
  openQueue
  startsAt
  endsAt
  perBuyerLimit
  price {
    amount
    currency
  }
}`),re=new D(`
    query ServerTime {
  serverTime
}
    `),ie=new D(`
    subscription StockChanged($id: ID!) {
  voucherChanged(id: $id) {
    ...Stock
  }
}
    fragment Stock on Voucher {
  id
  status
  stock
  remaining
  openQueue
  startsAt
  endsAt
  perBuyerLimit
  price {
    amount
    currency
  }
}`),ae=new D(`
    query MyOrders($campaignId: ID!, $after: String) {
  orders(first: 50, after: $after, filter: {campaignId: $campaignId}) {
    nodes {
      ...MyOrder
    }
    pageInfo {
      hasNextPage
      endCursor
    }
  }
}
    fragment MyOrder on Order {
  id
  version
  status
  source
  title
  code
  expiresAt
  redeemedAt
  validFrom
  validUntil
  cancellable
  refundDue
  price {
    amount
    currency
  }
  voucher {
    id
  }
}`),oe=new D(`
    query MyEntries($campaignId: ID!) {
  campaign(id: $campaignId) {
    vouchers {
      id
      myEntry {
        ...MyEntry
      }
    }
  }
}
    fragment MyEntry on Entry {
  status
  position
}`),se=new D(`
    mutation Purchase($voucherId: ID!, $idempotencyKey: String!) {
  purchaseVoucher(voucherId: $voucherId, idempotencyKey: $idempotencyKey) {
    order {
      ...MyOrder
    }
    userErrors {
      code
    }
  }
}
    fragment MyOrder on Order {
  id
  version
  status
  source
  title
  code
  expiresAt
  redeemedAt
  validFrom
  validUntil
  cancellable
  refundDue
  price {
    amount
    currency
  }
  voucher {
    id
  }
}`),ce=new D(`
    mutation CancelOrder($orderId: ID!) {
  cancelOrder(orderId: $orderId) {
    order {
      ...MyOrder
    }
    userErrors {
      code
    }
  }
}
    fragment MyOrder on Order {
  id
  version
  status
  source
  title
  code
  expiresAt
  redeemedAt
  validFrom
  validUntil
  cancellable
  refundDue
  price {
    amount
    currency
  }
  voucher {
    id
  }
}`),le=new D(`
    mutation JoinQueue($voucherId: ID!) {
  result: joinQueue(voucherId: $voucherId) {
    ...QueueResult
  }
}
    fragment MyEntry on Entry {
  status
  position
}
fragment QueueResult on EntryPayload {
  entry {
    ...MyEntry
  }
  userErrors {
    code
  }
}`),ue=new D(`
    mutation LeaveQueue($voucherId: ID!) {
  result: leaveQueue(voucherId: $voucherId) {
    ...QueueResult
  }
}
    fragment MyEntry on Entry {
  status
  position
}
fragment QueueResult on EntryPayload {
  entry {
    ...MyEntry
  }
  userErrors {
    code
  }
}`),de=200,et=5e3,tt=3e4,nt=new Set([`IN_PROGRESS`,`BUSY`,`UNAVAILABLE`,`RATE_LIMITED`,`OFFLINE`]);function rt(e){return nt.has(e)}function O(e){return e*(.5+Math.random())}function it(e){return O(Math.min(de*2**(e-1),et))}function k(e){return new Promise(t=>setTimeout(t,e))}async function A(e,t){for(let n=1;;n++)try{return await e()}catch(e){if(!rt(C(e))||n===20)throw e;t?.(C(e)),await k((e instanceof S?Math.min(e.retryAfterMs,tt):0)+it(n))}}function j(e,t){if(e)return e;throw new S(t[0]?.code??`INTERNAL`)}var at=2e4,ot=2e4,st=1e4,ct=8;function lt(e,t,{onStock:r,onLive:i}){let a=new Set,o=new Map,s=!1,c=()=>{s||i(a.size===e.length)},l=n({url:`${location.origin.replace(/^http/,`ws`)}/graphql`,connectionParams:t?{Authorization:`Bearer ${t}`}:{},shouldRetry:()=>!0,retryAttempts:ct,retryWait:e=>k(it(e+3)),keepAlive:ot,on:{ping:e=>{e||o.set(`pong`,setTimeout(()=>l.terminate(),st))},pong:()=>clearTimeout(o.get(`pong`)),closed:()=>{clearTimeout(o.get(`pong`)),a.clear(),c()}}}),u=e=>{let t=()=>{s||(a.delete(e),c(),o.set(e,setTimeout(()=>u(e),O(at))))};l.subscribe({query:ie.toString(),variables:{id:e}},{next:({data:t})=>{!s&&t&&(r(t.voucherChanged),a.add(e),c())},error:t,complete:t})};return e.forEach(u),()=>{s=!0,o.forEach(clearTimeout),Promise.resolve(l.dispose()).catch(()=>void 0)}}function ut(e){return e.vouchers[0]??e}function dt(e,t){let n=e.vouchers[0]?.status??e.status,{startsAt:r,endsAt:i}=ut(e);return n===`DRAFT`?`draft`:n===`ENDED`||t>=Date.parse(i)?`ended`:n===`PAUSED`?`paused`:t<Date.parse(r)?`upcoming`:!e.drawAt||e.drawSeed?`selling`:e.vouchers.length>0&&e.vouchers.every(en)||t>=Date.parse(e.drawAt)?`drawing`:`entering`}function en({status:e,openQueue:t}){return e!==`SCHEDULED`&&t!==`DRAW`}function tn(e){return e.status===`SOLD_OUT`||e.remaining===0}var nn=new Set([`PENDING`,`CONFIRMED`,`REDEEMED`]);function rn(e,t,n,r,i){return t===`ended`||t===`drawing`?t:i?.status===`WAITING`?i.position===null?`leaveDraw`:`leaveList`:t===`entering`?`enterDraw`:t===`selling`?r.filter(e=>e.voucher.id===n.id&&nn.has(e.status)).length>=n.perBuyerLimit?`atLimit`:tn(n)?e.waitingList||n.openQueue===`WAITING_LIST`?`joinList`:`soldOut`:`buy`:t}function an(e,t){p.useEffect(()=>{if(t===null)return;let n=!1,r=async()=>{document.hidden||await e(),n||(i=setTimeout(()=>void r(),O(t)))},i=setTimeout(()=>void r(),O(t));return()=>{n=!0,clearTimeout(i)}},[e,t]),p.useEffect(()=>{let t=()=>{document.hidden||e()};return e(),document.addEventListener(`visibilitychange`,t),addEventListener(`online`,t),()=>{document.removeEventListener(`visibilitychange`,t),removeEventListener(`online`,t)}},[e])}var on=4e3,sn=3e3,cn=12e4,ln=300;async function un(e){let t=Date.now(),n=await e();return function(e,t,n){let r=Date.parse(e)-n,i=Date.parse(e)-t;(T===null||T<r||T>i)&&(T=r)}(n.serverTime,t,Date.now()),n}function dn(e,t){return e&&{...e,vouchers:e.vouchers.map(e=>({...e,...t.get(e.id)}))}}function er(e,t){let[n,r]=p.useState(),[i,a]=p.useState(!1),[o,s]=p.useState(!1),c=p.useRef(new Map),l=ee(),u=p.useCallback(async()=>{let t=Date.now();try{let n=await un(()=>w(ne,{id:e}));r(dn(n.campaign,c.current)),a(!1),n.campaign?.status===`SCHEDULED`&&Date.now()-t>ln&&await un(()=>w(re,{}))}catch(e){C(e)===`INVALID_INPUT`?r(null):a(!0)}},[e]),d=n?dt(n,l):null,f=n&&d!==`ended`&&d!==`draft`?n.vouchers:[],m=f.slice(0,100).map(e=>e.id).join(` `);p.useEffect(()=>{if(!m)return;let e=e=>{e||c.current.clear(),s(e)},n=lt(m.split(` `),t,{onStock:e=>{c.current.set(e.id,e),r(t=>t&&dn(t,new Map([[e.id,e]])))},onLive:e});return()=>{n(),e(!1)}},[m,t]);let h=o&&f.length<=100,g=h||f.length===0?cn:on;return d===`drawing`&&(g=sn),(d===`ended`||n===null)&&(g=null),n===void 0&&(g=on),an(u,g),{campaign:n,phase:d,now:l,live:h,failed:i&&!h,refresh:u}}var M=t();function tr({campaign:e,phase:t}){let{startsAt:n,endsAt:r}=ut(e);return t===`upcoming`?[`countdown.opens`,n]:t===`entering`&&e.drawAt?[`countdown.draw`,e.drawAt]:t===`selling`?[`countdown.ends`,r]:null}function nr(e){let{campaign:t,phase:n,now:r}=e,i=v(),a=tr(e);return M.jsxs(`div`,{className:`hero-body`,children:[M.jsxs(`div`,{children:[M.jsxs(`p`,{className:`badges`,children:[M.jsx(`span`,{className:`badge`,"data-phase":n,role:`status`,children:i(`phase.${n}`)}),t.invitedOnly&&M.jsx(`span`,{className:`badge`,children:i(`page.invitedOnly`)})]}),M.jsx(`h1`,{children:t.name}),t.description&&M.jsx(`p`,{className:`lede`,children:t.description})]}),a&&M.jsx(rr,{label:i(a[0]),until:a[1],now:r})]})}function rr({label:e,until:t,now:n}){let r=v(),i=b(),a=te(t,n),o=[`days`,`hours`,`minutes`,`seconds`].slice(a.days>0?0:1);return M.jsxs(`div`,{className:`countdown`,role:`timer`,"aria-label":e,children:[M.jsx(`p`,{className:`countdown-label`,children:e}),M.jsx(`div`,{className:`tiles`,children:o.map(e=>M.jsxs(`div`,{className:`tile`,children:[M.jsx(`b`,{children:String(a[e]).padStart(2,`0`)}),` `,M.jsx(`span`,{children:r(`countdown.${e}`)})]},e))}),M.jsx(`time`,{dateTime:t,children:i.time(t)})]})}var ir=p.createContext(null);function N(){let e=p.use(ir);if(!e)throw Error(`useShop is used outside <Shop>`);return e}var ar=3e3,or=2e4,sr=50,cr=6e5,lr=40;async function ur(e,t){let n=[],r=null;for(let i=0;i<lr;i++){let{orders:i}=await w(ae,{campaignId:e,after:r},t);if(n.push(...i.nodes),!i.pageInfo.hasNextPage)break;r=i.pageInfo.endCursor}return n}async function dr(e,t){let{campaign:n}=await w(oe,{campaignId:e},t);return Object.fromEntries(n?.vouchers.map(e=>[e.id,e.myEntry])??[])}function ei(e,t){let n=new Map(e.map(e=>[e.id,e]));for(let e of t)e.version>=(n.get(e.id)?.version??0)&&n.set(e.id,e);return[...n.values()].sort((e,t)=>BigInt(e.id)<BigInt(t.id)?1:-1)}function ti(e,t,n,r){if(e.some(e=>e.status===`PENDING`))return ar;let i=(n===`entering`||n===`drawing`?[]:Object.values(t)).flatMap(e=>e?.status===`WAITING`?[e.position??0]:[]);return n!==`paused`&&i.some(e=>e<=sr)?ar:i.length>0||e.some(e=>ni(e,r))?or:null}function ni({status:e,expiresAt:t},n){return e===`EXPIRED`&&t!==null&&n<Date.parse(t)+cr}function ri(e,t,n,r){let[i,a]=p.useState([]),[o,s]=p.useState({}),[c,l]=p.useState(`loading`),u=p.useRef(0),d=e.id,f=e.allocation===`DRAW`||e.waitingList,m=p.useCallback(async()=>{if(!n)return;let e=u.current;try{let t=f?await dr(d,n):{},r=await ur(d,n);a(e=>ei(e,r)),u.current===e&&s(t),l(`ready`)}catch(e){C(e)===`UNAUTHENTICATED`?r():l(`failed`)}},[d,f,n,r]);return an(m,ti(i,o,t,E())??(c===`failed`?or:null)),{orders:i,entries:o,state:c,refresh:m,putOrder:e=>a(t=>ei(t,[e])),putEntry:(e,t)=>{u.current++,s(n=>({...n,[e]:t}))}}}function ii({commitment:e,seed:t}){let n=v();return M.jsxs(`section`,{"aria-labelledby":`draw`,children:[M.jsx(`h2`,{id:`draw`,children:n(`draw.title`)}),M.jsxs(`div`,{className:`card proof`,children:[M.jsx(`p`,{children:n(`draw.how`)}),M.jsxs(`dl`,{children:[M.jsx(`dt`,{children:n(`draw.commitment`)}),M.jsx(`dd`,{children:M.jsx(`code`,{children:e})}),M.jsx(`dt`,{children:n(`draw.seed`)}),M.jsx(`dd`,{children:t?M.jsx(`code`,{children:t}):n(`draw.seedHidden`)}),M.jsx(`dt`,{children:n(`draw.ranking`)}),M.jsx(`dd`,{children:M.jsx(`code`,{children:`HMAC-SHA256(seed, "<voucherId>:<buyerId>")`})})]})]})]})}function ai(e,t){try{let n=new URL((e??``).replaceAll(`{orderId}`,t));return n.protocol===`https:`||n.protocol===`http:`?n.href:null}catch{return null}}function P(e){let[t,n]=p.useState(!1),[r,i]=p.useState(null),[a,o]=p.useState(null),s=p.useRef(!1);return{busy:t,retryingAfter:r,failure:a,run:async function(t){if(!s.current){s.current=!0,n(!0),o(null);try{await t(i)}catch(t){o(C(t)),e(C(t))}s.current=!1,n(!1),i(null)}},forgetFailure:()=>o(null)}}function F({action:e,quiet:t,onPress:n,children:r}){let i=v();return M.jsx(`button`,{type:`button`,className:t?`button quiet`:`button`,"aria-disabled":!n||e.busy,"data-busy":e.busy,onClick:n,children:e.busy?i(`action.working`):r})}function I({action:{retryingAfter:e,failure:t}}){let n=v();return M.jsxs(M.Fragment,{children:[M.jsx(`p`,{className:`small`,role:`status`,children:e&&n(e===`OFFLINE`?`action.offline`:`action.crowded`)}),t&&t!==`UNAUTHENTICATED`&&M.jsx(`p`,{className:`refusal`,role:`alert`,children:n(function(e){let t=`refusal.${e}`;return t in _?t:`refusal.INTERNAL`}(t))})]})}function oi({orderId:e,onCancelled:t}){let n=v(),{buyer:r,wallet:i,onFailure:a}=N(),o=P(a),[s,c]=p.useState(!1);if(!r)return null;let l=()=>o.run(async n=>{let a=await A(async()=>{let{cancelOrder:t}=await w(ce,{orderId:e},r.token);return j(t.order,t.userErrors)},n);t(),i.putOrder(a)});return M.jsxs(M.Fragment,{children:[M.jsx(`button`,{type:`button`,className:`link`,"aria-expanded":s,onClick:()=>c(!s),children:n(s?`cancel.keep`:`cancel.ask`)}),s&&M.jsxs(M.Fragment,{children:[M.jsx(`p`,{className:`small`,children:n(`cancel.warning`)}),M.jsx(F,{action:o,quiet:!0,onPress:()=>void l(),children:n(`cancel.confirm`)})]}),M.jsx(I,{action:o})]})}var L=(e=>(e[e.Border=-1]=`Border`,e[e.Data=0]=`Data`,e[e.Function=1]=`Function`,e[e.Position=2]=`Position`,e[e.Timing=3]=`Timing`,e[e.Alignment=4]=`Alignment`,e))(L||{}),si=[0,1],R=[1,0],z=[2,3],B=[3,2],ci={L:si,M:R,Q:z,H:B},li=/^\d*$/,ui=/^[A-Z0-9 $%*+./:-]*$/,V=`0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ $%*+-./:`,H=1,U=40,di=3,ea=3,W=40,ta=10,na=[[-1,7,10,15,20,26,18,20,24,30,18,20,24,26,30,22,24,28,30,28,28,28,28,30,30,26,28,30,30,30,30,30,30,30,30,30,30,30,30,30,30],[-1,10,16,26,18,24,16,18,22,22,26,30,22,22,24,24,28,28,26,26,26,26,28,28,28,28,28,28,28,28,28,28,28,28,28,28,28,28,28,28,28],[-1,13,22,18,26,18,24,18,22,20,24,28,26,24,20,30,24,28,28,26,30,28,30,30,30,30,28,30,30,30,30,30,30,30,30,30,30,30,30,30,30],[-1,17,28,22,16,22,28,26,26,24,28,24,28,22,24,24,30,28,28,26,28,30,24,30,30,30,30,30,30,30,30,30,30,30,30,30,30,30,30,30,30]],ra=[[-1,1,1,1,1,1,2,2,2,2,4,4,4,4,4,6,6,6,6,7,8,8,9,9,10,12,12,12,13,14,15,16,17,18,19,19,20,21,22,24,25],[-1,1,1,1,2,2,4,4,4,5,5,5,8,9,9,10,10,11,13,14,16,17,17,18,20,21,23,25,26,28,29,31,33,35,37,38,40,43,45,47,49],[-1,1,1,2,2,4,4,6,6,8,8,8,10,12,16,12,17,16,18,21,20,23,23,25,27,29,34,34,35,38,40,43,45,48,51,53,56,59,62,65,68],[-1,1,1,2,4,4,4,5,6,8,8,11,11,16,16,18,16,19,21,25,25,25,34,30,32,35,37,40,42,45,48,51,54,57,60,63,66,70,74,77,81]],ia=class{constructor(e,t,n,r){if(this.version=e,this.ecc=t,e<H||e>U)throw RangeError(`Version value out of range`);if(r<-1||r>7)throw RangeError(`Mask value out of range`);this.size=e*4+17;let i=Array.from({length:this.size}).fill(!1);for(let e=0;e<this.size;e++)this.modules.push(i.slice()),this.types.push(i.map(()=>0));this.drawFunctionPatterns();let a=this.addEccAndInterleave(n);if(this.drawCodewords(a),r===-1){let e=1e9;for(let t=0;t<8;t++){this.applyMask(t),this.drawFormatBits(t);let n=this.getPenaltyScore();n<e&&(r=t,e=n),this.applyMask(t)}}this.mask=r,this.applyMask(r),this.drawFormatBits(r)}size;mask;modules=[];types=[];getModule(e,t){return e>=0&&e<this.size&&t>=0&&t<this.size&&this.modules[t][e]}drawFunctionPatterns(){for(let e=0;e<this.size;e++)this.setFunctionModule(6,e,e%2==0,L.Timing),this.setFunctionModule(e,6,e%2==0,L.Timing);this.drawFinderPattern(3,3),this.drawFinderPattern(this.size-4,3),this.drawFinderPattern(3,this.size-4);let e=this.getAlignmentPatternPositions(),t=e.length;for(let n=0;n<t;n++)for(let r=0;r<t;r++)n===0&&r===0||n===0&&r===t-1||n===t-1&&r===0||this.drawAlignmentPattern(e[n],e[r]);this.drawFormatBits(0),this.drawVersion()}drawFormatBits(e){let t=this.ecc[1]<<3|e,n=t;for(let e=0;e<10;e++)n=n<<1^(n>>>9)*1335;let r=(t<<10|n)^21522;for(let e=0;e<=5;e++)this.setFunctionModule(8,e,K(r,e));this.setFunctionModule(8,7,K(r,6)),this.setFunctionModule(8,8,K(r,7)),this.setFunctionModule(7,8,K(r,8));for(let e=9;e<15;e++)this.setFunctionModule(14-e,8,K(r,e));for(let e=0;e<8;e++)this.setFunctionModule(this.size-1-e,8,K(r,e));for(let e=8;e<15;e++)this.setFunctionModule(8,this.size-15+e,K(r,e));this.setFunctionModule(8,this.size-8,!0)}drawVersion(){if(this.version<7)return;let e=this.version;for(let t=0;t<12;t++)e=e<<1^(e>>>11)*7973;let t=this.version<<12|e;for(let e=0;e<18;e++){let n=K(t,e),r=this.size-11+e%3,i=Math.floor(e/3);this.setFunctionModule(r,i,n),this.setFunctionModule(i,r,n)}}drawFinderPattern(e,t){for(let n=-4;n<=4;n++)for(let r=-4;r<=4;r++){let i=Math.max(Math.abs(r),Math.abs(n)),a=e+r,o=t+n;a>=0&&a<this.size&&o>=0&&o<this.size&&this.setFunctionModule(a,o,i!==2&&i!==4,L.Position)}}drawAlignmentPattern(e,t){for(let n=-2;n<=2;n++)for(let r=-2;r<=2;r++)this.setFunctionModule(e+r,t+n,Math.max(Math.abs(r),Math.abs(n))!==1,L.Alignment)}setFunctionModule(e,t,n,r=L.Function){this.modules[t][e]=n,this.types[t][e]=r}addEccAndInterleave(e){let t=this.version,n=this.ecc;if(e.length!==Y(t,n))throw RangeError(`Invalid argument`);let r=ra[n[0]][t],i=na[n[0]][t],a=Math.floor(J(t)/8),o=r-a%r,s=Math.floor(a/r),c=[],l=io(i);for(let t=0,n=0;t<r;t++){let r=e.slice(n,n+s-i+(t<o?0:1));n+=r.length;let a=ao(r,l);t<o&&r.push(0),c.push(r.concat(a))}let u=[];for(let e=0;e<c[0].length;e++)c.forEach((t,n)=>{(e!==s-i||n>=o)&&u.push(t[e])});return u}drawCodewords(e){if(e.length!==Math.floor(J(this.version)/8))throw RangeError(`Invalid argument`);let t=0;for(let n=this.size-1;n>=1;n-=2){n===6&&(n=5);for(let r=0;r<this.size;r++)for(let i=0;i<2;i++){let a=n-i,o=n+1&2?r:this.size-1-r;!this.types[o][a]&&t<e.length*8&&(this.modules[o][a]=K(e[t>>>3],7-(t&7)),t++)}}}applyMask(e){if(e<0||e>7)throw RangeError(`Mask value out of range`);for(let t=0;t<this.size;t++)for(let n=0;n<this.size;n++){let r;switch(e){case 0:r=(n+t)%2==0;break;case 1:r=t%2==0;break;case 2:r=n%3==0;break;case 3:r=(n+t)%3==0;break;case 4:r=(Math.floor(n/3)+Math.floor(t/2))%2==0;break;case 5:r=n*t%2+n*t%3==0;break;case 6:r=(n*t%2+n*t%3)%2==0;break;case 7:r=((n+t)%2+n*t%3)%2==0;break;default:throw Error(`Unreachable`)}!this.types[t][n]&&r&&(this.modules[t][n]=!this.modules[t][n])}}getPenaltyScore(){let e=0;for(let t=0;t<this.size;t++){let n=!1,r=0,i=[0,0,0,0,0,0,0];for(let a=0;a<this.size;a++)this.modules[t][a]===n?++r===5?e+=di:r>5&&e++:(this.finderPenaltyAddHistory(r,i),n||(e+=this.finderPenaltyCountPatterns(i)*W),n=this.modules[t][a],r=1);e+=this.finderPenaltyTerminateAndCount(n,r,i)*W}for(let t=0;t<this.size;t++){let n=!1,r=0,i=[0,0,0,0,0,0,0];for(let a=0;a<this.size;a++)this.modules[a][t]===n?++r===5?e+=di:r>5&&e++:(this.finderPenaltyAddHistory(r,i),n||(e+=this.finderPenaltyCountPatterns(i)*W),n=this.modules[a][t],r=1);e+=this.finderPenaltyTerminateAndCount(n,r,i)*W}for(let t=0;t<this.size-1;t++)for(let n=0;n<this.size-1;n++){let r=this.modules[t][n];r===this.modules[t][n+1]&&r===this.modules[t+1][n]&&r===this.modules[t+1][n+1]&&(e+=ea)}let t=0;for(let e of this.modules)t=e.reduce((e,t)=>e+ +!!t,t);let n=this.size*this.size,r=Math.ceil(Math.abs(t*20-n*10)/n)-1;return e+=r*ta}getAlignmentPatternPositions(){if(this.version===1)return[];{let e=Math.floor(this.version/7)+2,t=this.version===32?26:Math.ceil((this.version*4+4)/(e*2-2))*2,n=[6];for(let r=this.size-7;n.length<e;r-=t)n.splice(1,0,r);return n}}finderPenaltyCountPatterns(e){let t=e[1],n=t>0&&e[2]===t&&e[3]===t*3&&e[4]===t&&e[5]===t;return(n&&e[0]>=t*4&&e[6]>=t?1:0)+(n&&e[6]>=t*4&&e[0]>=t?1:0)}finderPenaltyTerminateAndCount(e,t,n){return e&&(this.finderPenaltyAddHistory(t,n),t=0),t+=this.size,this.finderPenaltyAddHistory(t,n),this.finderPenaltyCountPatterns(n)}finderPenaltyAddHistory(e,t){t[0]===0&&(e+=this.size),t.pop(),t.unshift(e)}};function G(e,t,n){if(t<0||t>31||e>>>t)throw RangeError(`Value out of range`);for(let r=t-1;r>=0;r--)n.push(e>>>r&1)}function K(e,t){return!!(e>>>t&1)}var q=class{constructor(e,t,n){if(this.mode=e,this.numChars=t,this.bitData=n,t<0)throw RangeError(`Invalid argument`);this.bitData=n.slice()}getData(){return this.bitData.slice()}},aa=[1,10,12,14],oa=[2,9,11,13],sa=[4,8,16,16];function ca(e,t){return e[Math.floor((t+7)/17)+1]}function la(e){let t=[];for(let n of e)G(n,8,t);return new q(sa,e.length,t)}function ua(e){if(!eo(e))throw RangeError(`String contains non-numeric characters`);let t=[];for(let n=0;n<e.length;){let r=Math.min(e.length-n,3);G(Number.parseInt(e.substring(n,n+r),10),r*3+1,t),n+=r}return new q(aa,e.length,t)}function da(e){if(!to(e))throw RangeError(`String contains unencodable characters in alphanumeric mode`);let t=[],n=0;for(;n+2<=e.length;n+=2){let r=V.indexOf(e.charAt(n))*45;r+=V.indexOf(e.charAt(n+1)),G(r,11,t)}return n<e.length&&G(V.indexOf(e.charAt(n)),6,t),new q(oa,e.length,t)}function eo(e){return li.test(e)}function to(e){return ui.test(e)}function no(e,t){let n=0;for(let r of e){let e=ca(r.mode,t);if(r.numChars>=1<<e)return 1/0;n+=4+e+r.bitData.length}return n}function ro(e){e=encodeURI(e);let t=[];for(let n=0;n<e.length;n++)e.charAt(n)===`%`?(t.push(Number.parseInt(e.substring(n+1,n+3),16)),n+=2):t.push(e.charCodeAt(n));return t}function J(e){if(e<H||e>U)throw RangeError(`Version number out of range`);let t=(16*e+128)*e+64;if(e>=2){let n=Math.floor(e/7)+2;t-=(25*n-10)*n-55,e>=7&&(t-=36)}return t}function Y(e,t){return Math.floor(J(e)/8)-na[t[0]][e]*ra[t[0]][e]}function io(e){if(e<1||e>255)throw RangeError(`Degree out of range`);let t=[];for(let n=0;n<e-1;n++)t.push(0);t.push(1);let n=1;for(let r=0;r<e;r++){for(let e=0;e<t.length;e++)t[e]=X(t[e],n),e+1<t.length&&(t[e]^=t[e+1]);n=X(n,2)}return t}function ao(e,t){let n=t.map(e=>0);for(let r of e){let e=r^n.shift();n.push(0),t.forEach((t,r)=>n[r]^=X(t,e))}return n}function X(e,t){if(e>>>8||t>>>8)throw RangeError(`Byte out of range`);let n=0;for(let r=7;r>=0;r--)n=n<<1^(n>>>7)*285,n^=(t>>>r&1)*e;return n}function oo(e,t,n=1,r=40,i=-1,a=!0){if(!(H<=n&&n<=r&&r<=U)||i<-1||i>7)throw RangeError(`Invalid value`);let o,s;for(o=n;;o++){let n=Y(o,t)*8,i=no(e,o);if(i<=n){s=i;break}if(o>=r)throw RangeError(`Data too long`)}for(let e of[R,z,B])a&&s<=Y(o,e)*8&&(t=e);let c=[];for(let t of e){G(t.mode[0],4,c),G(t.numChars,ca(t.mode,o),c);for(let e of t.getData())c.push(e)}let l=Y(o,t)*8;G(0,Math.min(4,l-c.length),c),G(0,(8-c.length%8)%8,c);for(let e=236;c.length<l;e^=253)G(e,8,c);let u=Array.from({length:Math.ceil(c.length/8)},()=>0);return c.forEach((e,t)=>u[t>>>3]|=e<<7-(t&7)),new ia(o,t,u,i)}function so(e,t){let{ecc:n=`L`,boostEcc:r=!1,minVersion:i=1,maxVersion:a=40,maskPattern:o=-1,border:s=1}=t||{},c=typeof e==`string`?e===``?[]:eo(e)?[ua(e)]:to(e)?[da(e)]:[la(ro(e))]:Array.isArray(e)?[la(e)]:void 0;if(!c)throw Error(`uqr only supports encoding string and binary data, but got: ${typeof e}`);let l=oo(c,ci[n],i,a,o,r),u=co({version:l.version,maskPattern:l.mask,size:l.size,data:l.modules,types:l.types},s);return t?.invert&&(u.data=u.data.map(e=>e.map(e=>!e))),t?.onEncoded?.(u),u}function co(e,t=1){if(!t)return e;let{size:n}=e,r=n+t*2;e.size=r,e.data.forEach(e=>{for(let n=0;n<t;n++)e.unshift(!1),e.push(!1)});for(let n=0;n<t;n++)e.data.unshift(Array.from({length:r},e=>!1)),e.data.push(Array.from({length:r},e=>!1));let i=L.Border;e.types.forEach(e=>{for(let n=0;n<t;n++)e.unshift(i),e.push(i)});for(let n=0;n<t;n++)e.types.unshift(Array.from({length:r},e=>i)),e.types.push(Array.from({length:r},e=>i));return e}var lo=4;function uo({code:e}){let t=v(),{size:n,path:r}=p.useMemo(()=>{let t=so(e,{ecc:`M`,border:lo}),n=t.data.flatMap((e,t)=>e.map((e,n)=>e?`M${n} ${t}h1v1h-1z`:``));return{size:t.size,path:n.join(``)}},[e]);return M.jsxs(`div`,{className:`code`,children:[M.jsxs(`svg`,{viewBox:`0 0 ${n} ${n}`,role:`img`,"aria-label":t(`order.qr`),shapeRendering:`crispEdges`,children:[M.jsx(`rect`,{width:n,height:n,fill:`#fff`}),M.jsx(`path`,{d:r,fill:`#000`})]}),M.jsx(`code`,{translate:`no`,children:e}),M.jsx(`p`,{className:`small`,children:t(`order.showAtTill`)})]})}function Z({of:e}){let t=v(),n=b();return M.jsxs(M.Fragment,{children:[e.validFrom&&M.jsx(`p`,{className:`small`,children:t(`valid.from`,{time:n.time(e.validFrom)})}),e.validUntil&&M.jsx(`p`,{className:`small`,children:t(`valid.until`,{time:n.time(e.validUntil)})})]})}function es({order:e,fresh:t}){let n=v(),r=b(),i=p.useRef(null);p.useEffect(()=>{t&&(i.current?.focus({preventScroll:!0}),i.current?.scrollIntoView({block:`nearest`}))},[t]);let a=e.status===`PENDING`||e.status===`CONFIRMED`;return M.jsxs(`article`,{ref:i,tabIndex:-1,className:`card order`,"data-status":e.status,"aria-labelledby":`order-${e.id}`,children:[M.jsxs(`div`,{className:`card-top`,children:[a&&e.source!==`PURCHASE`&&M.jsx(`p`,{className:`win`,children:n(`order.from.${e.source}`)}),M.jsxs(`div`,{className:`order-head`,children:[M.jsx(`h3`,{id:`order-${e.id}`,children:e.title}),M.jsx(`span`,{className:`status`,role:`status`,children:n(`order.${e.status}`)})]}),M.jsx(`p`,{className:`small`,children:n(`order.id`,{id:e.id})}),a&&M.jsx(Z,{of:e}),e.redeemedAt&&M.jsx(`p`,{className:`small`,children:n(`order.usedAt`,{time:r.time(e.redeemedAt)})}),e.status===`EXPIRED`&&M.jsx(`p`,{className:`small`,children:n(`order.expiredHelp`)}),e.refundDue&&M.jsx(`p`,{className:`standing`,children:n(`order.refundDue`)})]}),a&&M.jsxs(`div`,{className:`card-stub`,children:[e.status===`PENDING`&&M.jsx(ts,{order:e}),e.code&&M.jsx(uo,{code:e.code}),e.cancellable&&M.jsx(oi,{orderId:e.id,onCancelled:()=>i.current?.focus()})]})]})}function ts({order:e}){let t=v(),n=b(),{campaign:r,now:i}=N(),a=te(e.expiresAt??r.endsAt,i),o=ai(r.checkoutUrl,e.id),s=n.money(e.price);if(a.total===0)return M.jsx(`p`,{className:`standing`,children:t(`pay.timeUp`)});let c=a.days*24+a.hours,l=[...c>0?[c]:[],a.minutes,a.seconds].map(e=>String(e).padStart(2,`0`)).join(`:`);return M.jsxs(M.Fragment,{children:[M.jsxs(`p`,{className:`pay-timer`,role:`timer`,children:[M.jsx(`span`,{children:t(`pay.timeLeft`)}),` `,M.jsx(`b`,{children:l})]}),o&&M.jsx(`a`,{className:`button`,href:o,rel:`noreferrer`,children:t(`pay.now`,{amount:s})}),M.jsx(`p`,{className:`small`,children:o?t(`pay.help`):t(`pay.atShop`,{amount:s})})]})}var ns=new Set([`INTERNAL`,`UNAUTHENTICATED`]),rs=(e,t)=>`purchase.${t}.${e.id}`;function is(e,t){return u(rs(e,t))!==null}async function as(e,t,n){let r=rs(e,t),i=u(r)??Array.from(crypto.getRandomValues(new Uint8Array(16)),e=>e.toString(16).padStart(2,`0`)).join(``);s(r,i);try{let a=await A(async()=>{let{purchaseVoucher:n}=await w(se,{voucherId:t,idempotencyKey:i},e.token);return j(n.order,n.userErrors)},n);return s(r,null),a}catch(e){let t=C(e);throw!rt(t)&&!ns.has(t)&&s(r,null),e}}function os({voucher:e}){let t=v(),{campaign:n,phase:r,buyer:i,wallet:a,onFailure:o,onBought:s}=N(),c=P(o),l=a.entries[e.id],u=t=>c.run(async n=>s(await as(t,e.id,n))),d=(t,n)=>c.run(async r=>{let i=await A(async()=>{let{result:r}=await w(n,{voucherId:e.id},t.token);return j(r.entry,r.userErrors)},r);a.putEntry(e.id,i),i.status===`SERVED`&&await a.refresh()}),f=p.useEffectEvent(()=>{i&&is(i,e.id)&&u(i)});p.useEffect(()=>f(),[i?.token]);let m=i!==null&&is(i,e.id),h=m?`buy`:rn(n,r,e,a.orders,l),g=p.useEffectEvent(c.forgetFailure);p.useEffect(()=>{h===`buy`&&g()},[h]);let _=`step.${h}`,b;h===`buy`?(_=m?`page.retry`:y(e.price)?`step.claim`:`step.buy`,b=u):h===`enterDraw`||h===`joinList`?b=e=>d(e,le):(h===`leaveDraw`||h===`leaveList`)&&(b=e=>d(e,ue));let x=``;if(l?.status===`CLOSED`&&(x=t(`queue.closed`)),l?.status===`WAITING`){let e=n.allocation===`DRAW`?`queue.positionAfterDraw`:`queue.position`;x=l.position===null?t(`queue.entered`):t(e,{position:l.position})}return M.jsxs(M.Fragment,{children:[M.jsx(`p`,{className:`standing`,role:`status`,children:x}),M.jsx(F,{action:c,quiet:h===`leaveDraw`||h===`leaveList`,onPress:i&&b?()=>void b(i):void 0,children:t(_)}),M.jsx(I,{action:c})]})}var ss=.2;function cs({voucher:e}){let t=v(),n=b(),r=tn(e)?0:e.remaining,i=r/Math.max(e.stock,1);return M.jsxs(`article`,{className:`card`,"aria-labelledby":`voucher-${e.id}`,children:[M.jsxs(`div`,{className:`card-top`,children:[e.merchant&&M.jsx(`p`,{className:`eyebrow`,children:e.merchant.name}),M.jsx(`h3`,{id:`voucher-${e.id}`,children:e.title}),e.description&&M.jsx(`p`,{className:`description`,children:e.description}),M.jsxs(`p`,{className:`price`,children:[M.jsx(`b`,{children:y(e.price)?t(`offers.free`):n.money(e.price)}),` `,e.faceValue&&M.jsx(`span`,{className:`worth`,children:t(`offers.worth`,{amount:n.money(e.faceValue)})})]}),M.jsx(Z,{of:e})]}),M.jsxs(`div`,{className:`card-stub`,children:[M.jsxs(`div`,{className:`stock`,"data-low":i<=ss,children:[M.jsxs(`p`,{children:[M.jsx(`b`,{children:t(`offers.left`,{left:r,stock:e.stock})}),M.jsx(`span`,{children:t(`offers.limit`,{limit:e.perBuyerLimit})})]}),M.jsx(`div`,{className:`meter`,"aria-hidden":!0,children:M.jsx(`div`,{style:{width:`${r>0?Math.max(i*100,2):0}%`}})})]}),M.jsx(os,{voucher:e})]})]})}var ls=new Set([`NOT_FOUND`,`NOT_STARTED`,`ENDED`,`PAUSED`,`DRAW_ONLY`]),us=new Set([`LIMIT_REACHED`,`INVALID_STATE`,`ALREADY_REDEEMED`,`NOT_FOUND`]),Q=e=>e.status===`CANCELLED`||e.status===`EXPIRED`;function ds({campaign:e,phase:t,now:n,live:r,session:i,onStale:a}){let o=v(),s=i.refused?null:i.buyer,c=ri(e,t,s?.token,i.onRefused),[l,u]=p.useState(null),d=e=>{e===`UNAUTHENTICATED`&&i.onRefused(),(ls.has(e)||e===`SOLD_OUT`&&!r)&&a(),us.has(e)&&c.refresh()},f=e=>{c.putOrder(e),u(e.id)},m=[...c.orders].sort((e,t)=>Number(Q(e))-Number(Q(t))),h=m.find(e=>e.source!==`PURCHASE`&&!Q(e));return M.jsxs(ir,{value:{campaign:e,phase:t,now:n,buyer:s,wallet:c,onFailure:d,onBought:f},children:[i.refused&&M.jsx(`p`,{className:`notice`,role:`alert`,children:o(`refusal.UNAUTHENTICATED`)}),!i.refused&&!s&&t!==`ended`&&M.jsx(`p`,{className:`notice`,children:o(`page.signedOut`)}),s&&c.state===`failed`&&M.jsxs(`div`,{className:`notice`,role:`status`,children:[M.jsx(`p`,{children:o(`mine.failed`)}),M.jsx(`button`,{type:`button`,className:`button quiet`,onClick:()=>void c.refresh(),children:o(`page.retry`)})]}),M.jsx(`p`,{className:`visually-hidden`,role:`status`,children:h&&o(`mine.announceWin`,{title:h.title})}),m.length>0&&M.jsxs(`section`,{"aria-labelledby":`mine`,children:[M.jsx(`h2`,{id:`mine`,children:o(`mine.title`)}),M.jsx(`div`,{className:`cards`,children:m.map(e=>M.jsx(es,{order:e,fresh:e.id===l},e.id))})]}),M.jsxs(`section`,{"aria-labelledby":`offers`,children:[M.jsxs(`div`,{className:`section-head`,children:[M.jsx(`h2`,{id:`offers`,children:o(`offers.title`)}),r&&M.jsx(`span`,{className:`live`,children:o(`offers.live`)})]}),e.vouchers.length===0&&M.jsx(`p`,{className:`notice`,children:o(`offers.none`)}),M.jsx(`div`,{className:`cards`,children:e.vouchers.map(e=>M.jsx(cs,{voucher:e},e.id))})]}),e.drawCommitment&&M.jsx(ii,{commitment:e.drawCommitment,seed:e.drawSeed})]})}function $({title:e,busy:t,children:n}){return M.jsxs(`div`,{"aria-busy":t,children:[M.jsx(`h1`,{children:e}),n&&M.jsx(`p`,{className:`lede`,children:n})]})}var ec=location.pathname.split(`/`)[2]??``;f.createRoot(document.getElementById(`root`)).render(M.jsx(p.StrictMode,{children:M.jsx(function({campaignId:e}){let t=v(),{buyer:n,refused:r,onRefused:i}=g(e),{campaign:a,phase:s,now:c,live:l,failed:u,refresh:d}=er(e,r?void 0:n?.token),f=a?.name??t(`page.title`);p.useEffect(()=>{document.title=f},[f]);let m=M.jsx($,{title:t(`page.loading`),busy:!0});return a&&s?m=M.jsx(nr,{campaign:a,phase:s,now:c}):a===null?m=M.jsx($,{title:t(`page.notFound`),children:t(`page.notFoundHelp`)}):u&&(m=M.jsx($,{title:t(`page.failed`),children:t(`page.failedHelp`)})),M.jsxs(M.Fragment,{children:[M.jsx(`header`,{className:`hero`,children:M.jsxs(`div`,{className:`column`,children:[M.jsxs(`div`,{className:`topbar`,children:[M.jsx(`span`,{className:`who`,children:n&&!r&&t(`page.buyer`,{id:n.id})}),M.jsx(o,{darkLabel:t(`page.dark`)})]}),m]})}),M.jsxs(`main`,{className:`column`,children:[u&&M.jsxs(`div`,{className:`notice`,role:`status`,children:[M.jsx(`p`,{children:t(a?`page.stale`:`page.retrying`)}),M.jsx(`button`,{type:`button`,className:`button quiet`,onClick:()=>void d(),children:t(`page.retry`)})]}),a===void 0&&!u&&M.jsx(`div`,{className:`card skeleton`}),a&&s&&M.jsx(ds,{campaign:a,phase:s,now:c,live:l,session:{buyer:n,refused:r,onRefused:i},onStale:d},n?.id)]})]})},{campaignId:ec})}));