package lootworks.client;

import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.BiConsumer;
import lootworks.v1.BoostTarget;
import lootworks.v1.ResolveCase;
import lootworks.v1.ShowCase;

/** Calls every typed method of every worker, with empty messages. */
final class TypedCalls {
    private TypedCalls() {}

    /** Gives each method with its future, which is null for a world event. */
    static void callEach(Sender sender, UUID player, BiConsumer<Method, CompletableFuture<?>> each)
            throws ReflectiveOperationException {
        for (Object api :
                List.of(
                        sender.mailbox(),
                        sender.enchanting(),
                        sender.workshop(),
                        sender.crates(),
                        sender.bosses(),
                        sender.fragments(),
                        sender.boosters(),
                        sender.skills())) {
            for (Method method : api.getClass().getDeclaredMethods()) {
                if (!Modifier.isPublic(method.getModifiers())
                        || List.of(method.getParameterTypes()).contains(Executor.class)) {
                    continue;
                }
                List<Object> arguments = new ArrayList<>();
                for (Class<?> type : method.getParameterTypes()) {
                    arguments.add(argument(type, player));
                }
                Object result = method.invoke(api, arguments.toArray());
                each.accept(method, result instanceof CompletableFuture<?> future ? future : null);
            }
        }
    }

    private static Object argument(Class<?> type, UUID player) throws ReflectiveOperationException {
        String caseId = "mailbox:" + player + ":1:1";
        Map<Class<?>, Object> filled =
                Map.of(
                        UUID.class,
                        player,
                        String.class,
                        "t" + UUID.randomUUID().toString().substring(0, 8),
                        BoostTarget.class,
                        BoostTarget.BOOST_TARGET_COINS,
                        int.class,
                        1,
                        Offer.class,
                        Offer.ofXp(1, id -> true),
                        ShowCase.class,
                        ShowCase.newBuilder().setCaseId(caseId).build(),
                        ResolveCase.class,
                        ResolveCase.newBuilder().setCaseId(caseId).build());
        return filled.containsKey(type)
                ? filled.get(type)
                : type.getMethod("getDefaultInstance").invoke(null);
    }
}
